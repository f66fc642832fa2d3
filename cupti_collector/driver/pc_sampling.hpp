#pragma once

#include "cupti_collector/driver/counter_lock.hpp"
#include "cupti_collector/driver/imports.hpp"
#include "cupti_collector/measuring/stall_sampler.hpp"

namespace lanescope::collector {

// The real CUPTI behind a StallSampler. What goes wrong becomes a problem in the tally.
class CuptiPcSampling final : public PcSamplingApi {
 public:
  // Setting up takes 0.15 s. `before_setting_up` can start work that goes on meanwhile.
  CuptiPcSampling(CUcontext context, CUdevice handle, const Device& device, Tally& tally,
                  std::function<void()> before_setting_up)
      : context_(context),
        handle_(handle),
        device_(device),
        tally_(tally),
        before_setting_up_(std::move(before_setting_up)) {}

  // Before any module is loaded. CUPTI's own checksum is the same for variants of a kernel.
  static void name_cubins_by_their_id();

  bool start(const Idle& idle) override;
  void stop(const Idle& idle) override;
  bool fetch() override;
  // Before the process ends, as CUPTI has threads for it. It never starts again.
  void release(const Idle& idle);
  [[nodiscard]] bool is_enabled() const { return is_enabled_; }

 private:
  // Memory that CUPTI writes samples to.
  struct Buffer {
    Buffer(std::size_t size, std::size_t reasons);

    std::vector<CUpti_PCSamplingStallReason> stalls;
    std::vector<CUpti_PCSamplingPCData> places;
    CUpti_PCSamplingData data;
  };

  void reserve_the_counters();
  void enable();
  std::vector<std::uint32_t> choose_reasons();
  void add_to(SamplesByCubin& samples, const CUpti_PCSamplingData& data) const;
  bool fail(std::string_view why);

  CUcontext context_;
  CUdevice handle_;
  const Device& device_;
  std::optional<CounterLock> lock_;
  Tally& tally_;
  std::function<void()> before_setting_up_;
  bool is_enabled_ = false;
  bool was_released_ = false;
  std::map<std::uint32_t, std::string> reasons_;  // by CUPTI's index
  std::unique_ptr<Buffer> fetched_;
};

}  // namespace lanescope::collector
