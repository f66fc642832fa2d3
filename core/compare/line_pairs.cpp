#include "core/compare/line_pairs.hpp"

#include <filesystem>
#include <span>

#include "core/compare/common_lines.hpp"

namespace lanescope {
namespace {

// The lines of one file that a kernel spans.
struct Span {
  std::uint32_t file = 0;
  std::vector<std::uint32_t> numbers;
  std::vector<std::size_t> texts;  // hashed
};

// Without its text, a line goes by its number.
std::size_t hash_of(const SourceText& text, std::uint32_t number) {
  const std::optional<std::string_view> line = text.line(number);
  if (!line) return number;
  std::string letters(*line);
  std::erase_if(letters, [](unsigned char letter) { return std::isspace(letter) != 0; });
  return std::hash<std::string>()(letters);
}

// A helper may stand thousands of lines above its kernel, and what lies that far from both has no bearing on them.
std::vector<std::uint32_t> lines_around(const std::vector<std::uint32_t>& with_code, std::size_t lines_in_file) {
  constexpr std::uint32_t reach = 100;
  std::vector<std::uint32_t> numbers{with_code.front()};
  for (const std::uint32_t next : std::span(with_code).subspan(1)) {
    const std::uint32_t last = numbers.back();
    for (std::uint32_t number = last + 1; number < next && number <= lines_in_file; ++number) {
      numbers.push_back(number);
      if (number - last == reach && next - number > reach) number = next - reach - 1;
    }
    numbers.push_back(next);
  }
  return numbers;
}

std::vector<Span> spans_of(const std::vector<SourceText>& texts, const std::vector<Line>& lines) {
  std::map<std::uint32_t, std::vector<std::uint32_t>> with_code;
  for (const Line& line : lines) {
    if (line.place) with_code[line.place->file].push_back(line.place->line);
  }
  std::vector<Span> spans;
  for (const auto& [file, numbers] : with_code) {
    const SourceText& text = texts[file];
    Span& span = spans.emplace_back(Span{file, lines_around(numbers, text.size())});
    for (const std::uint32_t number : span.numbers) span.texts.push_back(hash_of(text, number));
  }
  return spans;
}

// The lines between two that both versions have are paired in order, as edited ones.
std::vector<LinePair> pair_spans(const Span& old, const Span& recent) {
  std::vector<LinePair> pairs;
  Both<std::size_t> next{};
  const auto pair_up_to = [&](Both<std::size_t> ends, bool are_equal) {
    while (next != ends) {
      LinePair& pair = pairs.emplace_back();
      for (const Side side : {before, after}) {
        const Span& span = side == before ? old : recent;
        if (next[side] < ends[side]) pair.places[side] = Place{span.file, span.numbers[next[side]++]};
      }
      pair.is_edited = !are_equal && pair.places[before] && pair.places[after];
    }
  };
  for (const Both<std::size_t> common : common_lines(old.texts, recent.texts)) {
    pair_up_to(common, false);
    pair_up_to({common[before] + 1, common[after] + 1}, true);
  }
  pair_up_to({old.texts.size(), recent.texts.size()}, false);
  return pairs;
}

}  // namespace

std::vector<std::vector<LinePair>> pair_lines(Both<const Profile*> profiles, const Both<std::vector<SourceText>>& texts,
                                              const Both<std::vector<Line>>& lines) {
  std::vector<Span> old = spans_of(texts[before], lines[before]);
  std::vector<Span> recent = spans_of(texts[after], lines[after]);
  std::vector<std::vector<LinePair>> files;
  // By path, then by name, as in another checkout, and what is left in order, as for a renamed copy.
  using Path = std::filesystem::path;
  for (const auto key : {+[](const Path& path) { return path; }, +[](const Path& path) { return path.filename(); },
                         +[](const Path&) { return Path(); }}) {
    std::erase_if(recent, [&](const Span& span) {
      const auto match = std::ranges::find(old, key(profiles[after]->sources[span.file].path), [&](const Span& each) {
        return key(profiles[before]->sources[each.file].path);
      });
      if (match == old.end()) return false;
      files.push_back(pair_spans(*match, span));
      old.erase(match);
      return true;
    });
  }
  for (const Span& span : recent) files.push_back(pair_spans({}, span));
  for (const Span& span : old) files.push_back(pair_spans(span, {}));
  return files;
}

}  // namespace lanescope
