#!/usr/bin/env bash
# Uses tfpasses from outside the checkout in each way that the manual offers, on a real model.
# usage: check.sh BUILD_DIR
set -euo pipefail
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
build=$(realpath "$1")
mlir_dir=$(sed -n 's/^MLIR_DIR:[A-Z]*=//p' "$build/CMakeCache.txt")
llvm_bin=$(realpath "$mlir_dir/../../../bin")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
cp -r "$root/examples" .

quietly() { "$@" >log 2>&1 || { cat log; false; }; }

lowers_the_model() {
  local way=$1
  shift
  "$@" examples/transformer.mlir >lowered.mlir 2>log || { cat log; false; }
  [[ $(grep -c tf.Einsum lowered.mlir) == 0 && $(grep -c tf.BatchMatMulV2 lowered.mlir) == 16 ]]
  echo "package: $way works"
}

# The program has to write what the driver writes.
rewrites_the_saved_model() {
  rm -rf rewritten
  quietly "$2" examples/attention tfc-lower-einsum rewritten
  diff -r lowered rewritten
  echo "package: $1 rewrites a SavedModel"
}

embeds() {
  local way=$1
  shift
  rm -rf embed
  quietly cmake -G Ninja -S examples/embed -B embed "-DMLIR_DIR=$mlir_dir" "$@"
  quietly cmake --build embed --target embed rewrite
  lowers_the_model "$way" embed/embed
  grep -qx '4 einsums, 0 diagnostics' log
  rewrites_the_saved_model "$way" embed/rewrite
}

quietly cmake --install "$build" --prefix installed
quietly cpack --config "$build/CPackConfig.cmake" -B packed
# Unpacked where it was never meant to be, so nothing may name its own place.
mkdir prefix
tar -xzf packed/tfpasses-*.tar.gz -C prefix --strip-components=1
diff <(cd installed && find . | sort) <(cd prefix && find . | sort)
rm -rf installed
lib=$(dirname "$scratch"/prefix/lib*/libtfpasses.so)

readelf -d "$lib/libtfpasses.so" | grep 'SONAME.*libtfpasses.so.0' >/dev/null
[[ -z $(readelf -d "$lib/libtfpasses.so" prefix/bin/* | grep -E 'NEEDED.*(LLVM|MLIR)') ]]
# Exactly the functions of the header, beside MLIR's C API.
diff <(nm -D --defined-only "$lib/libtfpasses.so" | awk '$3 !~ /^mlir[A-Z]/ {print $3}' | sort) \
  <(grep -v '^///' prefix/include/tfpasses/tfpasses.h | grep -oP 'tfc\w+(?=\()' | sort)
# A host may have a protobuf-c or a Snappy of its own.
nm -D "$lib/libtfpasses.so" "$lib/tfpasses-plugin.so" >symbols
nm --defined-only --extern-only "$lib/libtfpasses.a" >>symbols
[[ -z $(grep -E 'protobuf_c_|snappy' symbols | tee /dev/stderr) ]]

prefix/bin/tfc-opt examples/attention --tfc-lower-einsum -o lowered
diff -r examples/attention/variables lowered/variables
prefix/bin/tfc-translate -savedmodel-signaturedefs-to-mlir lowered -o imported.mlir
[[ $(grep -c tf.Einsum imported.mlir) == 0 && $(grep -c tf.BatchMatMulV2 imported.mlir) == 5 ]]
echo "package: tfc-opt rewrites a SavedModel, and tfc-translate imports it"

lowers_the_model "tfc-opt" prefix/bin/tfc-opt --tfc-lower-einsum
ln -s prefix/bin/tfc-opt tf-opt
lowers_the_model "tfc-opt as tf-opt" ./tf-opt --tfc-lower-einsum
lowers_the_model "the plugin" "$llvm_bin/mlir-opt" "--load-dialect-plugin=$lib/tfpasses-plugin.so" \
  '--pass-pipeline=builtin.module(tfc-lower-einsum)'
TMPDIR=$scratch PATH=$scratch/prefix/bin:$llvm_bin:$PATH quietly lit examples/lit
echo "package: a user's lit suite works"

read -ra flags < <(PKG_CONFIG_PATH=$lib/pkgconfig pkg-config --cflags --libs tfpasses)
for program in embed rewrite; do cc examples/embed/$program.c -o plain-$program "${flags[@]}"; done
LD_LIBRARY_PATH=$lib lowers_the_model "pkg-config" ./plain-embed
LD_LIBRARY_PATH=$lib rewrites_the_saved_model "pkg-config" ./plain-rewrite

embeds "find_package, shared" "-DCMAKE_PREFIX_PATH=$scratch/prefix"
embeds "find_package, static" "-DCMAKE_PREFIX_PATH=$scratch/prefix" -DEMBED_LIBRARY=static

git init -q -b main repository
cp -r "$root"/{CMakeLists.txt,cmake,include,lib,passes,tools} repository
git -C repository add .
git -C repository -c user.name=test -c user.email=test@example.invalid commit -qm "The working tree"
embeds "FetchContent" "-DEMBED_GIT_URL=file://$scratch/repository" -DEMBED_LIBRARY=static
