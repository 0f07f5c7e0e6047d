/* Encodes and decodes a synthetic voice, as speech (SILK) and as stereo music
 * (CELT). */
#include "opus.h"
#include "driver.h"
#include <stdio.h>

enum { RATE = 48000, FRAME = RATE / 50 };

/* Pulses of a gliding pitch, and some breath, through a resonator. */
static int next_sample(void) {
  static int time, phase, last, before;
  phase = (phase + 1) % (260 + time++ / 200 % 140);
  int sample = (phase ? 0 : 1500) + random_below(61) - 30 +
               (last * 1990 - before * 985) / 1024;
  before = last;
  return last = sample;
}

static int round_trip(int application, int channels, int bitrate, int frames) {
  OpusEncoder *encoder = opus_encoder_create(RATE, channels, application, NULL);
  OpusDecoder *decoder = opus_decoder_create(RATE, channels, NULL);
  opus_encoder_ctl(encoder, OPUS_SET_BITRATE(bitrate));
  uint32_t sum = 0;
  while (frames--) {
    opus_int16 sound[2 * FRAME];
    unsigned char packet[1500];
    for (int i = 0; i < FRAME * channels; i++)
      sound[i] = i % channels ? sound[i / 4] / 2 : next_sample();
    int size = opus_encode(encoder, sound, FRAME, packet, sizeof packet);
    if (size < 0 ||
        opus_decode(decoder, packet, size, sound, FRAME, 0) != FRAME)
      return 1;
    sum = checksum(checksum(sum, packet, size), sound,
                   FRAME * channels * sizeof *sound);
  }
  printf("%d %08x\n", bitrate, sum);
  return 0;
}

int main(void) {
  return round_trip(OPUS_APPLICATION_VOIP, 1, 16000, 30) ||
         round_trip(OPUS_APPLICATION_RESTRICTED_LOWDELAY, 2, 96000, 40);
}
