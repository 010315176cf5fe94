#pragma once

namespace tvmscript {

/// One visitor of a variant, made of a lambda for each case.
template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};
template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

}  // namespace tvmscript
