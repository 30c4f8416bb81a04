// The repositories' TilingBaseClass, and the registry that tries an operator's classes in order of priority.
// Their registries by chip are not here, so an operator that uses one needs its repository.
#pragma once

#include "../tiling_base.h"

namespace vizkit::host {

class TilingRegistry {
public:
    static TilingRegistry& GetInstance() {
        static TilingRegistry only;
        return only;
    }

    // Of two classes with one priority, the first is kept.
    template <typename Tiler>
    bool add(const std::string& type, int32_t priority) {
        const Attempt attempt = [](gert::TilingContext* context) {
            const std::unique_ptr<Ops::Base::TilingBaseClass> tiler(new Tiler(context));
            return tiler->DoTiling();
        };
        return attempts_[type].emplace(priority, attempt).second;
    }

    ge::graphStatus DoTilingImpl(gert::TilingContext* context) {
        std::vector<int32_t> priorities;
        for (const auto& entry : attempts_[context->GetNodeType()]) priorities.push_back(entry.first);
        return DoTilingImpl(context, priorities);
    }

    ge::graphStatus DoTilingImpl(gert::TilingContext* context, const std::vector<int32_t>& priorities) {
        for (int32_t priority : priorities) {
            const ge::graphStatus status = attempts_[context->GetNodeType()].at(priority)(context);
            if (status != ge::GRAPH_PARAM_INVALID) return status;
        }
        library_error("None of the operator's tiling classes takes this input.");
        return ge::GRAPH_FAILED;
    }

private:
    using Attempt = ge::graphStatus (*)(gert::TilingContext*);
    std::map<std::string, std::map<int32_t, Attempt>> attempts_;
};

}  // namespace vizkit::host

#define VIZKIT_REPOSITORY(name)            \
    namespace name {                       \
    using Base::AiCoreParams;              \
    using Base::CompileInfoCommon;         \
    using Base::TilingBaseClass;           \
    using vizkit::host::TilingRegistry;    \
    }
VIZKIT_REPOSITORY(Ops::NN::Optiling)
VIZKIT_REPOSITORY(Ops::Transformer::OpTiling)
namespace Ops::Math::OpTiling {
using vizkit::host::TilingRegistry;
}

#define REGISTER_TILING_TEMPLATE(type, Tiler, priority) \
    static const bool VIZKIT_UNIQUE(vizkit_class_) = ::vizkit::host::TilingRegistry::GetInstance().add<Tiler>(type, priority)
#define REGISTER_OPS_TILING_TEMPLATE(Type, Tiler, priority) REGISTER_TILING_TEMPLATE(#Type, Tiler, priority)
