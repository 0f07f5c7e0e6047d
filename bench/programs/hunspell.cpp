// Makes a dictionary of some words of standard input, checks the others and
// suggests corrections.
#include "hunspell.hxx"
#include "driver.h"
#include <cctype>
#include <cstdio>
#include <ctime>
#include <set>

static const char affixes[] =
    "SET UTF-8\nTRY esianrtolcdugmphbyfvkwz\nREP 2\nREP f ph\nREP shun tion\n"
    "PFX U Y 2\nPFX U 0 un .\nPFX U 0 re .\n"
    "SFX S Y 3\nSFX S y ies [^aeiou]y\nSFX S 0 es [sxzh]\nSFX S 0 s [^sxzhy]\n"
    "SFX D Y 4\nSFX D 0 d e\nSFX D 0 ed [^ey]\nSFX D e ing e\nSFX D 0 ing "
    "[^e]\n";

// The library cuts its searches short by the clock, so the clock stands still.
extern "C" clock_t clock() noexcept { return 0; }

static std::string file_with(const std::string &text) {
  FILE *file = tmpfile();
  fputs(text.c_str(), file);
  rewind(file);
  return "/dev/fd/" + std::to_string(fileno(file));
}

int main() {
  static char text[1 << 18];
  fread(text, 1, sizeof text - 1, stdin);
  std::vector<std::string> words;
  for (const char *at = text, *end; *at; at = *end ? end + 1 : end) {
    for (end = at; isalpha((unsigned char)*end);)
      end++;
    if (end - at > 3)
      words.emplace_back(at, end);
  }
  std::set<std::string> known;
  for (size_t i = 0; i < words.size(); i += 4)
    known.insert(words[i]);
  std::string dictionary = std::to_string(known.size()) + "\n";
  for (const std::string &word : known)
    dictionary += word + "/USD\n";
  Hunspell checker(file_with(affixes).c_str(), file_with(dictionary).c_str());
  uint32_t unknown = 0, sum = 0;
  for (const std::string &word : words)
    if (!checker.spell(word) && unknown++ % 20 == 0)
      for (const std::string &guess : checker.suggest(word))
        sum = checksum(sum, guess.data(), guess.size());
  printf("%zu %u %08x\n", words.size(), unknown, sum);
}
