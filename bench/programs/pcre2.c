/* Finds the matches of some patterns in standard input, by backtracking and by
 * automaton. */
#include "pcre2.h"
#include <stdio.h>

static const char *const patterns[] = {
    "^#\\s*define\\s+(SQLITE_\\w+)\\s+(\\d+|0x[0-9a-f]+)\\b",
    "^SQLITE_API [^(\\n]*\\b(\\w+)\\((.*?)\\)",
    "(?i)return(?:s|ed)?\\s+\\S+",
    "\\[(?:[A-Za-z_0-9]+)(?: *\\|[^]]*)?\\]",
    "\\b(?:int|char|void|double)\\s+\\**\\w+(?=[,;)])",
    "\\((?:[^()\\n]++|(?R))*\\)",
    "(*UTF)\\p{Lu}\\p{Ll}{3,}",
};
static unsigned char text[1 << 19];
static int workspace[1000];

int main(void) {
  size_t size = fread(text, 1, sizeof text, stdin), offset;
  pcre2_match_data *match = pcre2_match_data_create(8, NULL);
  const size_t *span = pcre2_get_ovector_pointer(match);
  for (size_t i = 0; i < sizeof patterns / sizeof *patterns; i++) {
    int error, trusted = PCRE2_NO_UTF_CHECK;
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)patterns[i], PCRE2_ZERO_TERMINATED,
                      PCRE2_MULTILINE, &error, &offset, NULL);
    if (!code)
      return 1;
    unsigned found = 0, sum = 0;
    for (size_t at = 0;
         pcre2_match(code, text, size, at, trusted, match, NULL) > 0;
         at = span[1])
      found++, sum = sum * 31 + span[0] + span[1];
    for (size_t at = 0; pcre2_dfa_match(code, text, size / 8, at, trusted,
                                        match, NULL, workspace, 1000) >= 0;
         at = span[1])
      found++, sum = sum * 31 + span[0] + span[1];
    printf("%u %08x\n", found, sum);
  }
  return 0;
}
