// The names under which the model's records are stored, in profiles and in the spool. They are part of the file format
// (docs/file-format.md). core/json/writer.hpp describes these lists.
#pragma once

#include <concepts>

#include "core/model/profile.hpp"

namespace lanescope {

// A record is const while it is written, and not while it is read.
template <typename Given, typename Record>
concept RecordOf = std::same_as<std::remove_const_t<Given>, Record>;

void fields(RecordOf<BlockActivity> auto& block, auto& json) {
  json.required("first", block.first);
  json.required("last", block.last);
  json.required("warps", block.each.warps);
  json.required("lanes", block.each.lanes);
}

void fields(RecordOf<Engines> auto& engines, auto& json) {
  json.defaulted("by_blocks", engines.by_blocks);
  json.defaulted("left_to_cupti", engines.left_to_cupti);
}

void fields(RecordOf<Duration> auto& duration, auto& json) {
  json.required("launches", duration.launches);
  json.required("nanoseconds", duration.nanoseconds);
  json.defaulted("noise", duration.noise);
  json.defaulted("timed_launches", duration.timed_launches);
  json.defaulted("is_estimate", duration.is_estimate);
  json.defaulted("is_upper_bound", duration.is_upper_bound);
  json.unless_empty("busy_nanoseconds", duration.busy_nanoseconds);
}

void fields(RecordOf<Columns> auto& columns, auto& json) {
  for (const MetricName& name : metrics) json.unless_empty(name.stored, columns[name.metric]);
  json.unless_empty("unsampled_threads", columns.unsampled_threads);
  json.unless_empty("sampling_error", columns.sampling_error);
  json.unless_empty("activity", columns.activity);
  json.unless_empty("stalls", columns.stalls);
}

void fields(RecordOf<Device> auto& device, auto& json) {
  json.required("name", device.name);
  json.required("compute_major", device.compute_major);
  json.required("compute_minor", device.compute_minor);
  json.required("limits", device.limits);
}

void fields(RecordOf<Resources> auto& resources, auto& json) {
  json.defaulted("registers", resources.registers);
  json.defaulted("static_shared_bytes", resources.static_shared_bytes);
  json.defaulted("local_bytes", resources.local_bytes);
  json.defaulted("shared_carveout", resources.shared_carveout);
}

void fields(RecordOf<Occupancy> auto& occupancy, auto& json) {
  json.defaulted("blocks", occupancy.blocks);
  json.defaulted("limits", occupancy.limits);
  json.defaulted("by_block_size", occupancy.by_block_size);
  json.defaulted("by_registers", occupancy.by_registers);
  json.defaulted("by_dynamic_shared_bytes", occupancy.by_dynamic_shared_bytes);
  json.defaulted("by_shared_bytes", occupancy.by_shared_bytes);
}

void fields(RecordOf<Grid> auto& grid, auto& json) {
  json.required("size", grid.size);
  json.required("dynamic_shared_bytes", grid.dynamic_shared_bytes);
  json.required("launches", grid.launches);
}

void fields(RecordOf<Shape> auto& shape, auto& json) {
  json.defaulted("block", shape.block);
  json.defaulted("launches", shape.launches);
  json.defaulted("measured_launches", shape.measured_launches);
  json.defaulted("grids", shape.grids);
  json.defaulted("occupancy", shape.occupancy);
  json.defaulted("counters", shape.counters);
}

void fields(RecordOf<Spread::Extreme> auto& extreme, auto& json) {
  json.required("process", extreme.process);
  json.required("value", extreme.value);
}

void fields(RecordOf<Spread> auto& spread, auto& json) {
  json.required("processes", spread.processes);
  json.required("warp_execution_efficiency", spread.warp_execution_efficiency);
  json.required("warp_instructions", spread.warp_instructions);
}

void fields(RecordOf<Location> auto& location, auto& json) {
  json.required("file", location.file);
  json.required("line", location.line);
  json.required("inlined_at", location.inlined_at);
  json.required("function", location.function);
}

void fields(RecordOf<Function> auto& function, auto& json) {
  json.required("symbol", function.symbol);
  json.required("first_instruction", function.first_instruction);
}

void fields(RecordOf<Code> auto& code, auto& json) {
  json.required("offsets", code.offsets);
  json.required("sass", code.sass);
  json.required("location", code.location);
  json.required("locations", code.locations);
  json.required("functions", code.functions);
  json.unless_empty("ptx", code.ptx.lines);
  json.unless_empty("ptx_line", code.ptx.line_of);
}

// A kernel's code and counts are not among its fields: a profile stores them in an entry of their own.
void fields(RecordOf<ShapeCounts> auto& counts, auto& json) { fields(counts.shape, json); }

void fields(RecordOf<Kernel> auto& kernel, auto& json) {
  json.defaulted("symbol", kernel.symbol);
  json.defaulted("cubin", kernel.cubin);
  json.defaulted("device", kernel.device);
  json.defaulted("resources", kernel.resources);
  json.defaulted("debug_build", kernel.debug_build);
  json.defaulted("unmeasured", kernel.unmeasured);
  json.defaulted("spread", kernel.spread);
  json.unless_empty("uncertainty", kernel.uncertainty);
  json.unless_empty("engines", kernel.engines);
  json.unless_empty("duration", kernel.duration);
  json.unless_empty("has_samples_of_copies", kernel.has_samples_of_copies);
  json.required("shapes", kernel.shapes);
}

void fields(RecordOf<Run> auto& run, auto& json) {
  json.defaulted("command", run.command);
  json.defaulted("folder", run.folder);
  json.defaulted("date", run.date);
  json.defaulted("recorded_by", run.recorded_by);
  json.defaulted("exit_status", run.exit_status);
  json.defaulted("partial", run.partial);
  json.defaulted("problems", run.problems);
  json.defaulted("merged", run.merged);
}

void fields(RecordOf<Note> auto& note, auto& json) {
  json.required("kernel", note.kernel);
  json.required("file", note.file);
  json.required("from", note.from);
  json.required("to", note.to);
  json.required("text", note.text);
}

}  // namespace lanescope
