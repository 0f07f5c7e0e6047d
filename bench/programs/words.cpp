// Tallies the tokens of standard input with containers, regular expressions and
// exceptions.
#include <algorithm>
#include <iostream>
#include <map>
#include <regex>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

static std::variant<int, std::string> parse(const std::string &token) {
  try {
    if (token[0] <= '9')
      return std::stoi(token);
  } catch (const std::out_of_range &) {
  }
  return token;
}

int main() {
  const std::regex token("[A-Za-z_]+|[0-9]+");
  std::map<std::variant<int, std::string>, int> tally{
      {parse("99999999999999"), 0}};
  std::string line;
  for (int n = 0; n < 6000 && std::getline(std::cin, line); n++)
    for (std::sregex_iterator at(line.begin(), line.end(), token), end;
         at != end; ++at)
      tally[parse(at->str())]++;
  std::vector<std::pair<std::variant<int, std::string>, int>> ranked(
      tally.begin(), tally.end());
  std::stable_sort(ranked.begin(), ranked.end(),
                   [](auto &a, auto &b) { return a.second > b.second; });
  for (size_t i = 0; i < ranked.size(); i += 50)
    std::visit(
        [&](auto &key) { std::cout << key << ' ' << ranked[i].second << '\n'; },
        ranked[i].first);
}
