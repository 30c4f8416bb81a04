// What the runner's files share: the request, what was registered, and what the tiler has set.
#pragma once

namespace vizkit::host {

// The inputs, or the outputs.
struct Tensors {
    std::vector<gert::Tensor> present;
    std::vector<gert::AnchorInstanceInfo> declared;
};

struct Request {
    std::string verb, type;
    std::map<std::string, std::string> platform;  // by "section.key". An entry that the chip lacks is empty.
    int32_t deterministic = 0;
    Tensors inputs, outputs;
    std::vector<size_t> unknown_shapes, unknown_dtypes;  // among the outputs that are present
    std::set<size_t> inferred_shapes;  // those that InferShape has asked for
    gert::RuntimeAttrs attributes;
};

// It is read on first use, which may be in the constructor of an operator's global.
Request& request();

struct Implementation {
    gert::OpImplRegisterV2::TilingKernelFunc tile = nullptr;
    gert::OpImplRegisterV2::TilingParseFunc parse = nullptr;
    gert::OpImplRegisterV2::InferShapeKernelFunc infer_shape = nullptr;
    gert::OpImplRegisterV2::InferDataTypeKernelFunc infer_dtype = nullptr;
    void* (*make_compile_info)() = nullptr;
    std::vector<int64_t> value_inputs;
    std::map<std::string, const void*> private_attributes;
    std::vector<std::string> private_order;
};

std::map<std::string, Implementation>& implementations();

struct Tiling {
    static constexpr size_t CAPACITY = 1 << 18, MOST_WORKSPACES = 16;
    gert::TilingData data{calloc(CAPACITY, 1), CAPACITY};
    void* compile_info = nullptr;
    uint64_t key = 0;
    uint32_t blocks = 0, schedule_mode = 0;
    bool need_atomic = false;
    size_t workspaces[MOST_WORKSPACES] = {}, workspace_count = 0;
    Place key_at, key_encoded_at, blocks_at;
};

Tiling& tiling();

void send_line(const char* text, size_t size);
int errors_logged();
std::string json_of(double value);
void* padded_copy(const void* bytes, size_t size);
void* unreadable_values(size_t input, size_t member, size_t size);

void run_definition(const std::string& type);
void describe_definitions();
void describe_implementations();
void describe_keys();
void describe_tiling_classes();
void describe_tiling_struct();

}  // namespace vizkit::host
