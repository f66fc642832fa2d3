// Keeps count of the open NVTX ranges that have the name which the user chose.
#pragma once

#include <cstdint>
#include <string_view>

namespace lanescope::collector::ranges {

// What we hand out as string handles and range ids says only whether the name is the chosen one.
constexpr std::uintptr_t other_handle = 1;
constexpr std::uintptr_t chosen_handle = 2;
constexpr std::size_t max_domains = 64;

bool is_chosen(std::string_view name);
bool is_chosen(std::wstring_view name);

// Each thread has a stack of ranges in each domain. Both return the range's depth.
int push(std::uintptr_t domain, bool is_chosen);
int pop(std::uintptr_t domain);

std::uint64_t start(bool is_chosen);
void end(std::uint64_t range);

}  // namespace lanescope::collector::ranges
