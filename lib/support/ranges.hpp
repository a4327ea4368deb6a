#pragma once

#include <algorithm>
#include <functional>
#include <type_traits>
#include <vector>

namespace gpuarch {

template <class Range, class Value>
bool includes(const Range& items, const Value& value) {
  return std::find(std::begin(items), std::end(items), value) != std::end(items);
}

/// The first item that passes the test, or null.
template <class Range, class Test>
auto find_first(Range&& items, Test test) -> decltype(&*std::begin(items)) {
  const auto found = std::find_if(std::begin(items), std::end(items), test);
  return found == std::end(items) ? nullptr : &*found;
}

template <class Range, class Function>
auto mapped(const Range& items, Function function) {
  std::vector<std::remove_cvref_t<std::invoke_result_t<Function, decltype(*std::begin(items))>>> results;
  results.reserve(std::size(items));
  for (const auto& item : items) results.push_back(std::invoke(function, item));
  return results;
}

template <class Range, class Test>
auto filtered(const Range& items, Test test) {
  std::vector<std::remove_cvref_t<decltype(*std::begin(items))>> kept;
  for (const auto& item : items) {
    if (std::invoke(test, item)) kept.push_back(item);
  }
  return kept;
}

template <class T, class Range>
void append(std::vector<T>& items, const Range& more) {
  items.insert(items.end(), std::begin(more), std::end(more));
}

/// For short lists whose order matters.
template <class T>
void add_once(std::vector<T>& items, const std::type_identity_t<T>& item) {
  if (!includes(items, item)) items.push_back(item);
}

/// In the order in which they first come.
template <class T>
std::vector<T> without_repeats(const std::vector<T>& items) {
  std::vector<T> firsts;
  for (const T& item : items) add_once(firsts, item);
  return firsts;
}

template <class T>
std::vector<T> sorted_unique(std::vector<T> items) {
  std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
  return items;
}

}  // namespace gpuarch
