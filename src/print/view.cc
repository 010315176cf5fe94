// A declaration over another buffer's memory, as the method of that buffer which makes it.

#include <algorithm>

#include "buffer.h"
#include "expr.h"
#include "tirx.h"
#include "tvmscript/arith/simplify.h"
#include "tvmscript/base/error.h"
#include "tvmscript/dialect/buffers.h"
#include "tvmscript/dialect/views.h"
#include "tvmscript/ir/structural.h"

namespace tvmscript::print {
namespace {

using ir::BufferType;

bool Same(const ir::Object* one, const ir::Object* other) {
  return one == other || (one != nullptr && other != nullptr && ir::StructuralEqual(*one, *other));
}

bool SameShape(const BufferType& one, const BufferType& other) {
  return std::ranges::equal(one.shape, other.shape,
                            [](const auto& a, const auto& b) { return Same(a.get(), b.get()); });
}

class ViewPrinter {
 public:
  ViewPrinter(Printer& p, const ir::Var& parent, const BufferType& view)
      : p_(p), buffer_(parent), parent_(parent.buffer()), view_(view) {}

  bool Print() {
    // A view drops the address, and TVM then spells it out.
    if (!parent_.allocated_addr.empty()) return false;
    if (view_.dtype != parent_.dtype) return AsRetyped();
    if (view_.shape.empty() ||
        !Same(dialect::Reshaped(parent_, view_.shape, view_.layout).get(), &view_))
      return false;
    return AsLocal() || (!SameShape(view_, parent_) && (AsPermuted() || AsReshaped()));
  }

 private:
  Writer& Method(std::string_view name) {
    // TVM leaves out the `.source` of a scalar here, and cannot read that.
    p_.options.imports ? PrintBuffer(p_, buffer_)
                       : static_cast<void>(p_.out << BufferName(p_, buffer_));
    return p_.out << '.' << name << '(';
  }

  bool Arguments(bool with_shape, bool with_layout) {
    if (with_shape) PrintExprs(p_, view_.shape);
    if (with_layout) {
      p_.out << (with_shape ? ", layout=" : "layout=");
      PrintLayout(p_, *view_.layout);
    }
    p_.out << ')';
    return true;
  }

  /// Whether `make` gives the view, and does not refuse.
  bool Gives(FunctionRef<ir::Ref<BufferType>()> make) const {
    try {
      return Same(make().get(), &view_);
    } catch (const Error&) {
      return false;
    }
  }

  bool AsRetyped() {
    if (view_.shape.size() != parent_.shape.size() ||
        !Same(view_.elem_offset.get(), parent_.elem_offset.get()) ||
        !Gives([&] { return dialect::Retyped(parent_, view_.dtype->dtype); }))
      return false;
    Method("view");
    PrintDType(p_, view_.dtype->dtype);
    return Arguments(false, false);
  }

  bool AsLocal() {
    const auto* tile = parent_.layout.As<ir::TileLayout>();
    if (tile == nullptr || !view_.layout || !dialect::HasThreadAxis(*tile)) return false;
    const ir::Ref<ir::Layout> storage = dialect::Storage(*tile);
    const ir::Ref<ir::Expr> span = dialect::SpanOf(*storage);
    // Without a layout, `local` gives the order of memory; in 0.25, that of the thread's elements.
    const bool keeps_order = !dialect::HasUnifiedTypes(p_.version);
    const bool is_raw = !keeps_order && !p_.in_s_tir &&
                        dialect::IsDefaultLayout(view_.layout.get(), view_.shape) &&
                        arith::CanProveEqual(*dialect::Volume(view_.shape), *span);
    const auto* own = view_.layout.As<ir::TileLayout>();
    if (!is_raw && own != nullptr && dialect::HasThreadAxis(*own)) return false;
    const bool is_whole =
        view_.shape.size() == 1 &&
        Same(view_.shape[0].get(), (is_raw ? span : dialect::SizeOf(*storage)).get());
    Method("local");
    return Arguments(!is_whole, keeps_order ? !Same(view_.layout.get(), storage.get()) : !is_raw);
  }

  bool AsPermuted() {
    const auto* from = parent_.layout.As<ir::TileLayout>();
    const auto* to = view_.layout.As<ir::TileLayout>();
    const size_t rank = parent_.shape.size();
    if (from == nullptr || to == nullptr || view_.shape.size() != rank ||
        from->shard.size() != rank || to->shard.size() != rank)
      return false;
    // Dimensions of equal extent keep their order.
    std::vector<size_t> order;
    for (const ir::Ref<ir::Expr>& extent : view_.shape) {
      size_t source = 0;
      while (source < rank && (std::ranges::count(order, source) != 0 ||
                               !Same(parent_.shape[source].get(), extent.get())))
        ++source;
      if (source == rank || !Same(from->shard[source].get(), to->shard[order.size()].get()))
        return false;
      order.push_back(source);
    }
    if (!Gives([&] { return dialect::Permuted(parent_, order); })) return false;
    Join(Method("permute"), order, [&](size_t source) { p_.out << uint64_t{source}; });
    return Arguments(false, false);
  }

  bool AsReshaped() {
    const bool inherits = Same(view_.layout.get(), parent_.layout.get());
    if (!inherits && !view_.layout) return false;
    // TVM leaves out a default layout under a default one, and the view would then inherit.
    if (!inherits && dialect::IsDefaultLayout(view_.layout.get(), view_.shape) &&
        dialect::IsDefaultLayout(parent_.layout.get(), parent_.shape))
      return false;
    Method("view");
    return Arguments(true, !inherits);
  }

  Printer& p_;
  const ir::Var& buffer_;
  const BufferType& parent_;
  const BufferType& view_;
};

}  // namespace

bool PrintView(Printer& p, const ir::DeclBuffer& declaration) {
  const auto owner = p.data_owners.find(declaration.data.get());
  const ir::Var* parent =
      owner != p.data_owners.end() ? owner->second.get() : dialect::OwnerOf(*declaration.data);
  return parent != nullptr && p.options.sugar && p.names.IsDefined(*parent) &&
         ViewPrinter(p, *parent, declaration.buffer->buffer()).Print();
}

}  // namespace tvmscript::print
