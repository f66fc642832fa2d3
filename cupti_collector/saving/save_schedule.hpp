#pragma once

#include "cupti_collector/launches/launch.hpp"

namespace lanescope::collector {

// When one context's counts are saved: often enough that a crash loses little, but within a small share of the run.
class SaveSchedule {
 public:
  explicit SaveSchedule(Seconds now) : started_(now), last_save_(now) {}

  // News are counts, or a kernel that was not listed yet.
  void note_launch(bool is_news) { unsaved_ = std::max(unsaved_, is_news ? Unsaved::news : Unsaved::more_launches); }
  void note_saved(Seconds from, Seconds until) {
    unsaved_ = Unsaved::nothing;
    last_save_ = until;
    spent_ += until - from;
  }

  [[nodiscard]] bool is_due(Seconds now) const {
    return unsaved_ == Unsaved::news ? can_afford(now) : unsaved_ == Unsaved::more_launches && is_overdue(now);
  }
  // Whether it is worth waiting for the GPU in order to save.
  [[nodiscard]] bool is_overdue(Seconds now) const { return now - last_save_ > interval && can_afford(now); }

 private:
  enum class Unsaved : std::uint8_t { nothing, more_launches, news };

  static constexpr Seconds interval{1};
  static constexpr Seconds free_time{0.05};
  static constexpr double share_of_run = 0.03;

  [[nodiscard]] bool can_afford(Seconds now) const { return spent_ < free_time + (now - started_) * share_of_run; }

  Unsaved unsaved_ = Unsaved::nothing;
  Seconds started_;
  Seconds last_save_;
  Seconds spent_{};
};

}  // namespace lanescope::collector
