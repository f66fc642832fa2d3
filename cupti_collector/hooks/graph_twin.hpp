#pragma once

#include <functional>
#include <memory>

#include "cupti_collector/driver/imports.hpp"

namespace lanescope::collector {

// A second executable of one of the program's graphs, which is launched in its place and runs copies of its kernels.
// It is made from a clone, so the program's graph and executable stay as they are.
class GraphTwin {
 public:
  // Null if the graph cannot be cloned, as with conditional nodes or nodes that allocate memory.
  static std::unique_ptr<GraphTwin> of(CUgraph graph);

  // Like the program's graph, and the executable's, but for what is added to it.
  [[nodiscard]] CUgraph clone() const { return latest_; }

  // These follow the program's calls. If one is false, the twin is of no more use.
  bool instantiate_like(CUgraphExec original);
  bool follow_graph(CUgraph newer);
  bool follow_node(CUgraphNode node, const std::function<CUresult(CUgraphNode in_clone)>& change);
  bool enable_node(CUgraphNode node, bool enabled);

  // Whether the executable lacks a change.
  [[nodiscard]] bool is_stale() const { return is_stale_; }
  // Brings it up to date with a graph that is like the program's until `change` gets it.
  bool refresh(const std::function<bool(CUgraph)>& change);
  [[nodiscard]] CUgraphExec executable() const { return executable_; }

  // The launches of one executable run in order, even in different streams. These two keep that up across both.
  void before_launch(CUstream stream, bool of_twin);
  void after_launch(CUstream stream);

  // Not a destructor, as the driver has destroyed it all by itself when a context or the process ends.
  void destroy();

 private:
  CUgraph first_ = nullptr;  // whose nodes name those of the executable
  CUgraph latest_ = nullptr;
  CUgraphExec executable_ = nullptr;
  CUevent last_launch_ = nullptr;
  bool was_twin_last_ = false;
  bool is_stale_ = true;
};

}  // namespace lanescope::collector
