// The nested module that holds the TPU clusters of a session's graph while the bridge works on
// them.
#pragma once

#define TFC_OUTLINED_MODULE "_tpu_v1_compat_outlined"
