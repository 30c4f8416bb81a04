// The process's limits, and every way in which host code can end it early. Each sends the call stack first.
#include <cxxabi.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unwind.h>

#include "state.h"

namespace vizkit::host {
namespace {

constexpr size_t MOST_FRAMES = 64, MOST_UNREADABLE_BYTES = size_t(1) << 32;
constexpr rlim_t MOST_MEMORY = rlim_t(2) << 30, MOST_PRINTED = 1 << 16;

int reply_file = -1;
uintptr_t frames[MOST_FRAMES];
size_t frame_count = 0;
char stop_reason[160];

struct Unreadable {
    uintptr_t start, size;
    size_t input, member;
    Unreadable* next;
};
Unreadable* unreadables = nullptr;

_Unwind_Reason_Code keep_frame(_Unwind_Context* context, void*) {
    int is_exact = 0;  // otherwise it is a return address, which may belong to the next line
    uintptr_t address = _Unwind_GetIPInfo(context, &is_exact);
    frames[frame_count++] = is_exact ? address : address - 1;
    return frame_count < MOST_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

// The heap may be wrecked or locked, so this allocates nothing.
[[noreturn]] void send_stack_and_end() {
    static char line[sizeof stop_reason + 24 * MOST_FRAMES + 64];
    size_t size = sprintf(line, "\n{\"kind\":\"stopped\",%s,\"frames\":[", stop_reason);
    for (size_t at = 0; at < frame_count; ++at) size += sprintf(line + size, at ? ",%zu" : "%zu", size_t(frames[at]));
    size += sprintf(line + size, "]}\n");
    send_line(line, size);
    _exit(0);
}

[[noreturn]] void stop(const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(stop_reason, sizeof stop_reason, format, arguments);
    va_end(arguments);
    _Unwind_Backtrace(keep_frame, nullptr);
    send_stack_and_end();
}

[[noreturn]] void stop_naming(const char* how, const std::string& name) {
    fflush(nullptr);
    Record("stopped_by").put("name", name).send();
    stop("\"how\":\"%s\"", how);
}

std::string demangled(const char* name) {
    const char* plain = abi::__cxa_demangle(name, nullptr, nullptr, nullptr);
    return plain ? plain : name;
}

void on_signal(int number, siginfo_t* info, void*) {
    if (stop_reason[0]) send_stack_and_end();  // walking a broken stack crashed too
    if (number == SIGPROF || number == SIGALRM) stop("\"how\":\"hang\"");
    auto address = reinterpret_cast<uintptr_t>(info->si_addr);
    for (const Unreadable* each = unreadables; each && number == SIGSEGV; each = each->next) {
        if (address - each->start >= each->size) continue;
        stop("\"how\":\"values\",\"input\":[%zu,%zu]", each->input, each->member);
    }
    stop("\"how\":\"signal\",\"signal\":%d,\"address\":%zu", number, size_t(address));
}

// Nothing catches the exception, so the stack is still that of the throw.
void on_terminate() {
    const std::type_info* type = abi::__cxa_current_exception_type();
    if (!type) abort();
    std::string name = demangled(type->name());
    try {
        throw;
    } catch (const std::exception& error) {
        name += std::string(": ") + error.what();
    } catch (...) {
    }
    stop_naming("throw", name);
}

void limit(int resource, rlim_t most) {
    rlimit both = {most, most};
    setrlimit(resource, &both);  // it fails if the limit is lower already
}

void start_timer(int which, const char* variable) {
    auto microseconds = int64_t(atof(getenv(variable)) * 1e6);
    itimerval timer = {{}, {microseconds / 1000000, microseconds % 1000000}};
    setitimer(which, &timer, nullptr);
}

// This runs before the constructors of the operator's globals.
__attribute__((constructor(101))) void guard_process() {
    const char* parent = getenv("VIZKIT_PARENT");
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (!parent || getppid() != atoi(parent)) _exit(1);

    // Replies take over the standard output, and what host code prints goes with the standard error.
    reply_file = dup(STDOUT_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    setvbuf(stdout, nullptr, _IOLBF, 0);
    signal(SIGXFSZ, SIG_IGN);
    limit(RLIMIT_FSIZE, MOST_PRINTED);
    limit(RLIMIT_DATA, MOST_MEMORY);
    limit(RLIMIT_CORE, 0);

    static char spare_stack[1 << 17];  // endless recursion leaves none
    stack_t stack = {spare_stack, 0, sizeof spare_stack};
    sigaltstack(&stack, nullptr);
    struct sigaction action = {};
    action.sa_sigaction = on_signal;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
    for (int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGPROF, SIGALRM}) {
        sigaction(number, &action, nullptr);
    }
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    std::set_terminate(on_terminate);
    atexit([] { stop_naming("exit", "exit"); });
    start_timer(ITIMER_PROF, "VIZKIT_CPU_SECONDS");
    start_timer(ITIMER_REAL, "VIZKIT_WALL_SECONDS");
}

}  // namespace

void send_line(const char* text, size_t size) {
    while (size) {
        ssize_t written = write(reply_file, text, size);
        if (written < 0) _exit(1);
        text += written;
        size -= written;
    }
}

void* unreadable_values(size_t input, size_t member, size_t size) {
    size = std::clamp<size_t>(size, 1, MOST_UNREADABLE_BYTES);
    void* start = mmap(nullptr, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) return size > 1 ? unreadable_values(input, member, size / 2) : nullptr;
    unreadables = new Unreadable{reinterpret_cast<uintptr_t>(start), size, input, member, unreadables};
    return start;
}

void unmodelled(const char* name) { stop_naming("unmodelled", name); }

}  // namespace vizkit::host

void vizkit_missing_symbol(const char* mangled) {
    vizkit::host::stop_naming("missing", vizkit::host::demangled(mangled));
}
