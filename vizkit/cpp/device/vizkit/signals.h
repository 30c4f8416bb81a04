// Signals between cores, and TQueSync, which names a flag within one core by its pipes.
#pragma once

namespace AscendC {

template <pipe_t from, pipe_t to>
class TQueSync {
public:
    void SetFlag(TEventID id, VIZKIT_SITE) { set_flag(from, to, id, site); }
    void WaitFlag(TEventID id, VIZKIT_SITE) { wait_flag(from, to, id, site); }
};

template <uint8_t mode, pipe_t pipe>
void CrossCoreSetFlag(uint16_t id, VIZKIT_SITE) {
    vizkit::call(site, "cross_core_set_flag", id, mode, VIZKIT_MEMBER(PipeID, pipe));
}
template <uint8_t mode = 0, pipe_t pipe = PIPE_S>
void CrossCoreWaitFlag(uint16_t id, VIZKIT_SITE) {
    vizkit::call(site, "cross_core_wait_flag", id, mode, VIZKIT_MEMBER(PipeID, pipe));
}

#define VIZKIT_WORKSPACES const GlobalTensor<int32_t>& flags, const LocalTensor<int32_t>& held
template <bool vectorCoresOnly = true>
void IBSet(VIZKIT_WORKSPACES, int32_t block, int32_t id, VIZKIT_SITE) {
    vizkit::call(site, "ib_set", flags, held, block, id, vectorCoresOnly);
}
template <bool vectorCoresOnly = true>
void IBWait(VIZKIT_WORKSPACES, int32_t block, int32_t id, VIZKIT_SITE) {
    vizkit::call(site, "ib_wait", flags, held, block, id, vectorCoresOnly);
}
inline void InitDetermineComputeWorkspace(VIZKIT_WORKSPACES, VIZKIT_SITE) {
    vizkit::call(site, "init_determine_compute_workspace", flags, held);
}
inline void WaitPreBlock(VIZKIT_WORKSPACES, VIZKIT_SITE) { vizkit::call(site, "wait_pre_block", flags, held); }
inline void NotifyNextBlock(VIZKIT_WORKSPACES, VIZKIT_SITE) { vizkit::call(site, "notify_next_block", flags, held); }

}  // namespace AscendC
