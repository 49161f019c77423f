// The checksums of a checkpoint.
#pragma once
#include "support/text.h"

// Continues the CRC-32C `crc`, which starts as 0.
uint32_t tfcExtendCrc(uint32_t crc, MlirStringRef bytes);

// A checksum as it is stored.
static inline uint32_t tfcMaskCrc(uint32_t crc) { return (crc >> 15 | crc << 17) + 0xA282EAD8; }
