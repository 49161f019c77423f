#include "format/checkpoint/crc32c.h"

#include <pthread.h>

// Written once, under `filled`. Row k is for a byte that k more follow.
static uint32_t table[8][256];
static pthread_once_t filled = PTHREAD_ONCE_INIT;

static void fillTable(void) {
  for (uint32_t byte = 0; byte < 256; ++byte) {
    uint32_t crc = byte;
    for (int row = 0; row < 8; ++row) {
      for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc & 1 ? 0x82F63B78 : 0);
      table[row][byte] = crc;
    }
  }
}

#ifdef __x86_64__
// Leaves the last bytes, which fill no word.
__attribute__((target("sse4.2"))) static uint32_t extendInHardware(uint64_t crc,
                                                                   MlirStringRef *bytes) {
  MlirStringRef rest = *bytes;
  for (uint64_t word; rest.length >= sizeof word; tfcTextDropFront(&rest, sizeof word)) {
    memcpy(&word, rest.data, sizeof word);
    crc = __builtin_ia32_crc32di(crc, word);
  }
  *bytes = rest;
  return (uint32_t)crc;
}
#endif

uint32_t tfcExtendCrc(uint32_t crc, MlirStringRef bytes) {
  pthread_once(&filled, fillTable);
  crc = ~crc;
#ifdef __x86_64__
  if (__builtin_cpu_supports("sse4.2")) crc = extendInHardware(crc, &bytes);
#endif
  for (uint64_t word; bytes.length >= sizeof word; tfcTextDropFront(&bytes, sizeof word)) {
    memcpy(&word, bytes.data, sizeof word);
    word ^= crc;
    crc = 0;
#pragma GCC unroll 8
    for (int row = 7; row >= 0; --row, word >>= 8) crc ^= table[row][word & 0xFF];
  }
  for (size_t i = 0; i < bytes.length; ++i)
    crc = crc >> 8 ^ table[0][(crc ^ (uint8_t)bytes.data[i]) & 0xFF];
  return ~crc;
}
