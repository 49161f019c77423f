#!/usr/bin/env bash
# Installs the Python package in each way that the manual offers, with no network, and uses it from
# outside the checkout. The binaries are those of BUILD_DIR, so nothing is compiled again.
# usage: wheel.sh BUILD_DIR WHEEL
set -euo pipefail
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
build=$(realpath "$1")
wheel=$(realpath "$2")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
cp -r "$root/examples/attention" .
"$build/bin/tfc-opt" attention --tfc-lower-einsum -o expected 2>/dev/null

# Any system has the C and C++ runtimes. All else has to come with the package.
needs_nothing_else() {
  ldd "$1"/{libtfpasses.so,tfc-opt,tfc-translate} >needed
  [[ -z $(grep -e '=>' needed | grep -vF "=> $1/" |
    grep -vE '^\s*lib(c|m|gcc_s|stdc\+\+)\.so' | tee /dev/stderr) ]]
}

installs() {
  local way=$1 bare=(env -i "PATH=$scratch/venv/bin")
  rm -rf venv by-driver by-python
  /usr/bin/python3 -m venv --without-pip venv
  TFPASSES_BUILD_DIR=$build /usr/bin/python3 -m pip --python venv/bin/python install --no-cache-dir \
    --no-index --find-links /usr/share/python-wheels "$2" >log 2>&1 || { cat log; false; }
  local package=("$scratch"/venv/lib/python3*/site-packages/tfpasses)
  [[ -f $package/py.typed ]]
  needs_nothing_else "$package/native"
  "${bare[@]}" tfc-opt attention --tfc-lower-einsum -o by-driver 2>log || { cat log; false; }
  diff -r expected by-driver
  "${bare[@]}" python -c 'import tfpasses as t; t.rewrite("attention", "tfc-lower-einsum", "by-python")'
  diff -r expected by-python
  [[ $("${bare[@]}" tfc-translate -savedmodel-signaturedefs-to-mlir by-python) == *BatchMatMulV2* ]]
  [[ $("${bare[@]}" python -m tfpasses compare --help) == *--inputs* ]]
  echo "package: $way rewrites a SavedModel"
}

installs "the wheel" "$wheel"

git init -q -b main repository
cp -r "$root"/{.gitignore,CMakeLists.txt,LICENSE,MANIFEST.in,README.md,pyproject.toml,setup.py} \
  "$root"/{cmake,include,lib,passes,python,tools} repository
git -C repository add .
git -C repository -c user.name=test -c user.email=test@example.invalid commit -qm "The working tree"
installs "pip install of a git URL" "git+file://$scratch/repository"
