// Runs a probed tiler once as it is, then once for each decision with that one turned, to see which move the key.
// Every run is a child that starts from the same state. In a trial, the other comparisons of quantities keep their
// first outcomes. So a decision that only changes a size, which a later comparison reads, does not count.
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>

#include "probes.h"
#include "runtime/core/state.h"

namespace vizkit::probe {

using host::Record;
using host::tiling;

enum Verdict { UNTRIED, SAME_KEY, OTHER_KEY, FAILED };  // as in events.py

struct Event {
    Site site;
    uint64_t visit, began, tested, ended;
    int outcome, alternatives;
    Verdict verdict;
    Value left, right;
    uintptr_t address, source;
    size_t size;
};

namespace {

// A site keeps its first visits and its last. Of those, the first few and the last are tried.
constexpr size_t MOST_SITES = 1 << 12, MOST_EVENTS = 1 << 13, KEPT_VISITS = 64, TRIED_VISITS = 4, MOST_TRIALS = 600;
constexpr size_t WATCHED_BYTES = 1 << 16;
constexpr int MOST_ALTERNATIVES = 8;

struct Ending {
    bool succeeded;
    uint64_t key;
    host::Place key_at;
    int errors;
};

struct Visited {
    Site site;
    uint64_t visits;
    uint16_t events[KEPT_VISITS + 1];
};

// The first run fills this, and the others read it.
struct Shared {
    Ending ending;
    size_t site_count, event_count;
    uint64_t clock;
    bool is_full, is_out_of_time;
    uint16_t site_numbers[2 * MOST_SITES];  // a hash table; each is one more than an index into `sites`
    Visited sites[MOST_SITES];
    Event events[MOST_EVENTS];
    uint8_t as_stored[WATCHED_BYTES];  // the tiling's bytes as the probes last saw them
};

enum class Run { UNWATCHED, FIRST, TRIAL } run = Run::UNWATCHED;
Shared* shared;
const Event* turned;
int turned_to;
uint64_t trial_visits[MOST_SITES];
const void* copy_source;

Visited* find_site(Site site) {
    size_t slot = site % std::size(shared->site_numbers);
    for (; shared->site_numbers[slot]; slot = (slot + 1) % std::size(shared->site_numbers)) {
        if (Visited& known = shared->sites[shared->site_numbers[slot] - 1]; known.site == site) return &known;
    }
    if (run != Run::FIRST) return nullptr;
    if (shared->site_count == MOST_SITES) return shared->is_full = true, nullptr;
    shared->site_numbers[slot] = ++shared->site_count;
    return &(shared->sites[shared->site_count - 1] = {site});
}

// In the first run this is a new event. In a trial it is that run's event for the same visit, if there is one.
Event* visit(Site site) {
    Visited* visited = run == Run::UNWATCHED ? nullptr : find_site(site);
    if (!visited) return nullptr;
    if (run == Run::TRIAL) {
        uint64_t count = trial_visits[visited - shared->sites]++;
        if (count >= visited->visits) return nullptr;
        Event& first = shared->events[visited->events[std::min(count, KEPT_VISITS)]];
        return first.visit == count ? &first : nullptr;
    }
    if (visited->visits <= KEPT_VISITS) {
        if (shared->event_count == MOST_EVENTS) return shared->is_full = true, nullptr;
        visited->events[visited->visits] = shared->event_count++;
    }
    Event& event = shared->events[visited->events[std::min(visited->visits, KEPT_VISITS)]];
    return &(event = {site, visited->visits++, ++shared->clock});
}

Event* new_event(Site site) { return run == Run::FIRST ? visit(site) : nullptr; }

void note_store(Site site, const void* address, const void* bytes, size_t size) {
    const void* source = std::exchange(copy_source, nullptr);
    Event* event = new_event(site);
    if (!event) return;
    event->address = uintptr_t(address), event->size = size, event->source = uintptr_t(source);
    uintptr_t offset = event->address - uintptr_t(tiling().data.GetData());
    if (offset < WATCHED_BYTES) memcpy(shared->as_stored + offset, bytes, std::min(size, WATCHED_BYTES - offset));
}

[[noreturn]] void end_run(bool succeeded) {
    shared->ending = {succeeded, tiling().key, tiling().key_at, host::errors_logged()};
    _exit(0);
}

// A turned branch runs code that no input led to, so it gets memory and nothing else: no file, process or socket.
// What it logs or prints is thrown away.
bool confine() {
    int nowhere = open("/dev/null", O_WRONLY);
    for (int file = 0; file < nowhere; ++file) dup2(nowhere, file);
    std::vector<sock_filter> filter = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr))};
    for (uint32_t call : {SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_futex, SYS_write, SYS_exit_group}) {
        filter.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1));
        filter.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW));
    }
    filter.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM));
    sock_fprog program = {uint16_t(filter.size()), filter.data()};
    if (nowhere < 0 || prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)) return false;
    return !prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program);
}

// It returns true in the child, which goes on into the tiler, and false in the parent when the child has ended.
bool start_run(Run kind, double cpu_seconds) {
    shared->ending = {};
    pid_t child = fork();
    if (child != 0) return waitpid(child, nullptr, 0), false;
    run = kind;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    struct sigaction action = {};
    action.sa_handler = [](int) { end_run(false); };
    action.sa_flags = SA_ONSTACK;
    for (int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGPROF, SIGALRM}) {
        sigaction(number, &action, nullptr);
    }
    auto microseconds = int64_t(cpu_seconds * 1e6);
    itimerval timer = {{}, {microseconds / 1000000, microseconds % 1000000}};
    setitimer(ITIMER_PROF, &timer, nullptr);
    alarm(5);
    if (!confine()) end_run(false);
    return true;
}

double children_seconds() {
    rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    return usage.ru_utime.tv_sec + usage.ru_stime.tv_sec + (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

// A run that fails after it has set another key, at the line that set the real one, has shown enough.
Verdict judge(const Ending& trial, const Ending& first, bool is_nudge) {
    if (trial.key == UINT64_MAX && first.key != UINT64_MAX) return is_nudge ? OTHER_KEY : FAILED;  // not declared
    if (trial.succeeded && trial.errors > first.errors) return FAILED;  // a check failed, and another tiler took over
    bool at_same_line = trial.key_at.file == first.key_at.file && trial.key_at.line == first.key_at.line;
    if (!trial.key_at.file) return FAILED;
    if (trial.key != first.key && (trial.succeeded || at_same_line)) return OTHER_KEY;
    return trial.succeeded ? SAME_KEY : FAILED;
}

Record value_record(const Value& value) {
    Record record("value");
    return record.put("type", std::string(1, value.kind)).put("bits", value.bits).put("text", value.text);
}

void send_events() {
    for (const Event* event = shared->events; event < shared->events + shared->event_count; ++event) {
        Record record("event");
        record.put("site", event->site).put("began", event->began);
        record.put("tested", event->tested).put("ended", event->ended);
        record.put("outcome", event->outcome).put("verdict", event->verdict);
        record.put("address", event->address).put("size", event->size).put("source", event->source);
        record.put("values", std::vector<Record>{value_record(event->left), value_record(event->right)}).send();
    }
}

// Returns true in a child. Later events come first, as they are nearer to the key if there is no time for all.
bool start_trials(const Ending& first) {
    const double trial_seconds = 0.025 + 4 * children_seconds();
    size_t trials = 0;
    for (size_t index = shared->event_count; index-- > 0;) {
        Event& event = shared->events[index];
        if (event.visit >= TRIED_VISITS && event.visit + 1 != find_site(event.site)->visits) continue;
        const bool is_nudge = !event.tested;
        for (int alternative = 0; alternative < event.alternatives; ++alternative) {
            if (++trials > MOST_TRIALS || children_seconds() > 2) return shared->is_out_of_time = true, false;
            turned = &event, turned_to = alternative;
            if (start_run(Run::TRIAL, trial_seconds)) return true;
            Verdict verdict = judge(shared->ending, first, is_nudge);
            if (verdict != FAILED || event.verdict == UNTRIED) event.verdict = verdict;
            if (verdict == OTHER_KEY || (is_nudge && verdict == SAME_KEY)) break;
        }
    }
    return false;
}

}  // namespace

Value text_value(const char* text) {
    Value value{'s', strlen(text)};
    strncpy(value.text, text, sizeof value.text - 1);
    return value;
}

// A compiler ends a function's name with its template arguments: "... value = Mode::SPLIT]", or "(Mode)7]".
Value enum_value(int64_t number, std::initializer_list<const char*> spellings) {
    Value value{'i', uint64_t(number)};
    if (uint64_t(number) >= spellings.size()) return value;
    std::string name = spellings.begin()[number];
    name = name.substr(name.find_last_of(":) ") + 1);
    if (isdigit(name[0])) return value;
    value.kind = 'e';
    strncpy(value.text, name.c_str(), std::min(name.size(), sizeof value.text) - 1);
    return value;
}

bool compared(Site site, bool is_quantity, bool outcome, const Value& left, const Value& right) {
    Event* event = visit(site);
    if (event && run == Run::FIRST) event->outcome = outcome, event->left = left, event->right = right;
    return event && is_quantity ? event->outcome : outcome;
}

int nudge_for(Site site, const Value& value) {
    Event* event = visit(site);
    if (event && run == Run::FIRST) event->left = value, event->alternatives = value.kind == 'b' ? 1 : 2;
    return !event || event != turned ? 0 : turned_to ? -1 : 1;
}

void copying_from(const void* address) { copy_source = address; }
void wrote(Site site, const void* address, size_t size) { note_store(site, address, address, size); }

void appending(Site site, const void* address, size_t size) {
    copying_from(address);
    note_store(site, static_cast<char*>(tiling().data.GetData()) + tiling().data.GetDataSize(), address, size);
}

Decision::Decision(Site site) : event_(visit(site)), alternative_(event_ && event_ == turned ? turned_to : -1) {
    if (run != Run::FIRST) event_ = nullptr;
}

Decision::~Decision() {
    if (event_) event_->ended = ++shared->clock;
}

bool Decision::test(bool outcome) {
    if (event_) event_->tested = ++shared->clock, event_->outcome = outcome, event_->alternatives = 1;
    return alternative_ < 0 ? outcome : !outcome;
}

// The outcome is the index of the label that matched, or the number of labels.
int64_t Decision::choose_among(const Value& value, std::initializer_list<int64_t> labels) {
    const auto chosen = int64_t(value.bits);
    const size_t matched = std::find(labels.begin(), labels.end(), chosen) - labels.begin();
    std::vector<int64_t> others;
    std::remove_copy(labels.begin(), labels.end(), std::back_inserter(others), chosen);
    if (matched < labels.size()) others.push_back(std::max(labels) + 1);
    if (event_) {
        event_->tested = ++shared->clock, event_->outcome = matched, event_->left = value;
        event_->alternatives = std::min<int>(others.size(), MOST_ALTERNATIVES);
    }
    return alternative_ < 0 ? chosen : others[alternative_];
}

}  // namespace vizkit::probe

namespace vizkit::host {

using namespace probe;

void begin_watching() {
    void* memory = mmap(nullptr, sizeof(Shared), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) return;
    shared = static_cast<Shared*>(memory);
    const auto buffer = uintptr_t(tiling().data.GetData());
    if (start_run(Run::FIRST, 2)) return;
    const Ending first = shared->ending;
    if (!first.succeeded || (first.key_at.file && start_trials(first))) return;
    send_events();
    Record watched("watched");
    watched.put("key", first.key).put("kept_all", !shared->is_full).put("tried_all", !shared->is_out_of_time);
    watched.put("buffer", buffer).put("workspace", uintptr_t(tiling().workspaces)).send();
}

void end_watching(bool succeeded) {
    if (run != Run::UNWATCHED) end_run(succeeded);
    if (!shared) return;
    size_t size = std::min(tiling().data.GetDataSize(), WATCHED_BYTES);
    Record("as_stored").put("bytes", std::vector<int64_t>(shared->as_stored, shared->as_stored + size)).send();
}

}  // namespace vizkit::host
