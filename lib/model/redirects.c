// Signatures that shared an output node, until a pass gave each a node of its own.
#include "dialect/tf_executor/model_form.h"
#include "format/proto/message.h"
#include "model/exportable.h"

typedef struct {
  TfcArena *arena;
  MlirStringRef old, now;
} Redirect;

static void redirectName(Redirect redirect, TfcBytes *tensor) {
  MlirStringRef index = tfcTextOf(*tensor);
  if (!tfcTextEqual(tfcNodeOfTensor(index), redirect.old)) return;
  tfcTextDropFront(&index, redirect.old.length);
  *tensor = tfcBytesOf(tfcTextConcat(redirect.arena, redirect.now, index));
}

// The array is the caller's to change, and so are its items.
static void *copyMessages(TfcArena *arena, const void *messages, size_t count) {
  void **copies = TFC_NEW(arena, void *, count);
  for (size_t i = 0; i < count; ++i)
    copies[i] = tfcShallowCopy(arena, ((void *const *)messages)[i]);
  return (void *)copies;
}
#define OWN_REPEATED(arena, message, field)                                                        \
  ((message)->field = (__typeof__((message)->field))copyMessages(                                  \
       arena, (const void *)(message)->field, (message)->n_##field))

static void redirectTensor(Redirect redirect, Tfc__TensorInfo *info) {
  if (info->encoding_case == TFC__TENSOR_INFO__ENCODING_NAME) {
    redirectName(redirect, &info->name);
  } else if (info->encoding_case == TFC__TENSOR_INFO__ENCODING_COO_SPARSE) {
    info->coo_sparse = tfcShallowCopy(redirect.arena, info->coo_sparse);
    redirectName(redirect, &info->coo_sparse->indices_tensor_name);
    redirectName(redirect, &info->coo_sparse->values_tensor_name);
    redirectName(redirect, &info->coo_sparse->dense_shape_tensor_name);
  } else if (info->encoding_case == TFC__TENSOR_INFO__ENCODING_COMPOSITE_TENSOR) {
    info->composite_tensor = tfcShallowCopy(redirect.arena, info->composite_tensor);
    OWN_REPEATED(redirect.arena, info->composite_tensor, components);
    TFC_FOR_EACH_IN (component, info->composite_tensor, components)
      redirectTensor(redirect, component);
  }
}

const Tfc__MetaGraphDef *tfcWithRedirects(TfcRun *run, const Tfc__MetaGraphDef *meta,
                                          MlirOperation module) {
  TfcAttrValues redirects = tfcAsArray(run, tfcAttr(module, TFC_REDIRECTS_ATTR));
  if (!redirects.count) return meta;
  TfcArena *arena = run->arena;
  Tfc__MetaGraphDef *copy = tfcShallowCopy(arena, meta);
  OWN_REPEATED(arena, copy, signature_def);
  TFC_FOR_EACH (entry, redirects) {
    TfcAttrValues parts = tfcAsArray(run, entry);
    Tfc__SignatureDefEntry *signature =
        parts.count == 3 ? TFC_FIND_ENTRY(copy, signature_def, tfcAsString(parts.data[0])) : NULL;
    if (!signature) continue;
    signature->value = tfcShallowCopy(arena, signature->value);
    OWN_REPEATED(arena, signature->value, outputs);
    TFC_FOR_EACH_IN (output, signature->value, outputs) {
      output->value = tfcShallowCopy(arena, output->value);
      redirectTensor((Redirect){arena, tfcAsString(parts.data[1]), tfcAsString(parts.data[2])},
                     output->value);
    }
  }
  return copy;
}
