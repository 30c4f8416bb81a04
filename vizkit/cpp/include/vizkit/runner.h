// What the generated driver needs: calling the entry, surviving it, and describing its tiling structs.
#pragma once

#include <setjmp.h>
#include <signal.h>
#include <sys/time.h>

#include <initializer_list>

namespace vizkit {

using Callback = int (*)(const char* name, const int64_t* words, int count, const char* file, int line, Result* result);
enum Ending { FINISHED = 0, STOPPED = -1 };  // otherwise the signal that ended it

// One for each block, on its own stack. Blocks take turns at SyncAll, so `running` is restored after every call.
struct Run {
    Block block;
    Callback callback;
    sigjmp_buf exit;
};
inline Run* volatile running;
inline volatile sig_atomic_t quiet_seconds, patience;
inline volatile uint64_t faulting_address;

inline void enter(Run* run) {
    block_idx = run->block.index, block_num = run->block.count;
    quiet_seconds = 0;
    running = run;
}

Block& block() { return running->block; }

Result send(Site site, const char* name, const Words& words) {
    Run* const run = running;
    Result result{};
    running = nullptr;
    if (run->callback(name, words.at, words.count, site.file, site.line, &result)) siglongjmp(run->exit, STOPPED);
    enter(run);
    return result;
}

inline void on_signal(int number, siginfo_t* details, void*) {
    if (number == SIGVTALRM && (!running || (quiet_seconds = quiet_seconds + 1) < patience)) return;
    if (!running) {  // not in the kernel's own code, so there is nowhere safe to go back to
        signal(number, SIG_DFL);
        raise(number);
        return;
    }
    faulting_address = uint64_t(details->si_addr);
    siglongjmp(running->exit, number);
}

inline void watch() {
    static char spare[1 << 16];  // the handler's stack, for when the kernel has used up its own
    stack_t stack{};
    stack.ss_sp = spare, stack.ss_size = sizeof spare;
    sigaltstack(&stack, nullptr);
    struct sigaction action {};
    action.sa_sigaction = on_signal;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
    for (int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGVTALRM})
        sigaction(number, &action, nullptr);
    const itimerval every_second{{1, 0}, {1, 0}};
    setitimer(ITIMER_VIRTUAL, &every_second, nullptr);
}

// An argument arrives both as an integer (or an address) and as a double. The parameter's type picks.
struct Argument {
    int64_t whole;
    double real;

    template <typename T>
    T as() const {
        if constexpr (std::is_pointer_v<T> || std::is_integral_v<T> || std::is_enum_v<T>) return (T)whole;
        else if constexpr (dtype_name<T>() != nullptr) return T(real);
        else return tiling_from<T>((const void*)whole);
    }
};

template <typename... Parameters, size_t... at>
void invoke(void (*entry)(Parameters...), const Argument* arguments, std::index_sequence<at...>) {
    entry(arguments[at].template as<std::decay_t<Parameters>>()...);
}

template <typename... Parameters>
int run_block(void (*entry)(Parameters...), const Argument* arguments, Run run, int seconds, uint64_t* address) {
    const int ending = sigsetjmp(run.exit, 1);
    if (ending == FINISHED) {
        patience = seconds;
        watch();
        enter(&run);
        invoke(entry, arguments, std::index_sequence_for<Parameters...>());
    }
    running = nullptr;
    *address = faulting_address;
    return ending;
}

using Describe = void (*)(const char* structure, int64_t size, const char* field, int64_t offset, const char* dtype,
                          int64_t count);

template <typename Struct, typename Field>
void describe(Describe tell, const char* structure, const Struct& probe, const char* name, const Field& field) {
    using Item = std::remove_all_extents_t<Field>;
    const int64_t offset = (const char*)&field - (const char*)&probe;
    if (dtype_name<Item>())
        tell(structure, sizeof probe, name, offset, dtype_name<Item>(),
             std::is_array_v<Field> ? sizeof field / sizeof(Item) : 0);
}

}  // namespace vizkit
