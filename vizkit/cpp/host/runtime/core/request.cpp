// Reads what vizkit/cpp/folders/requests.py writes: 64-bit integers, and byte strings that follow their length.
#include "state.h"

namespace vizkit::host {
namespace {

void read_exactly(void* to, size_t size) {
    if (size && fread(to, size, 1, stdin) != 1) _exit(1);
}

int64_t read_number() {
    int64_t number;
    read_exactly(&number, sizeof number);
    return number;
}

std::string read_text() {
    std::string text(read_number(), '\0');
    read_exactly(text.data(), text.size());
    return text;
}

void* read_bytes() {
    std::string bytes = read_text();
    return padded_copy(bytes.data(), bytes.size());
}

// A rank or a dtype of -1 is to be inferred.
gert::Tensor read_tensor(Request& into, size_t index) {
    gert::Tensor tensor;
    int64_t dtype = read_number(), format = read_number(), rank = read_number();
    if (dtype < 0) into.unknown_dtypes.push_back(index);
    else tensor.SetDataType(ge::DataType(dtype));
    if (rank < 0) into.unknown_shapes.push_back(index);
    tensor.SetOriginFormat(ge::Format(format));
    tensor.SetStorageFormat(ge::Format(format));
    for (int64_t axis = 0; axis < rank; ++axis) tensor.MutableOriginShape().AppendDim(read_number());
    tensor.MutableStorageShape() = tensor.GetOriginShape();
    return tensor;
}

void read_tensors(Request& into, Tensors& tensors) {
    for (int64_t index = 0, declared = read_number(); index < declared; ++index) {
        int64_t members = read_number();
        tensors.declared.emplace_back(tensors.present.size(), members);
        for (int64_t member = 0; member < members; ++member) {
            gert::Tensor tensor = read_tensor(into, tensors.present.size());
            if (&tensors == &into.inputs) {
                bool has_values = read_number();
                tensor.set_values(has_values ? read_bytes() : unreadable_values(index, member, tensor.GetSize()));
            }
            tensors.present.push_back(tensor);
        }
    }
}

gert::ContinuousVector read_list() {
    size_t size = read_number();
    return {read_bytes(), size};
}

const void* read_attribute() {
    std::string form = read_text();
    if (form == "one") return read_bytes();
    if (form == "list") return new gert::ContinuousVector(read_list());
    if (form == "absent") return nullptr;
    auto* lists = new gert::ContinuousVectorVector;
    for (int64_t left = read_number(); left > 0; --left) lists->rows.push_back(read_list());
    return lists;
}

Request* read_request() {
    auto* read = new Request;
    read->verb = read_text();
    for (int64_t left = read_number(); left > 0; --left) {
        std::string key = read_text();
        read->platform[key] = read_text();
    }
    if (read->verb == "describe") return read;
    read->type = read_text();
    read->deterministic = read_number();
    read_tensors(*read, read->inputs);
    read_tensors(*read, read->outputs);
    for (int64_t left = read_number(); left > 0; --left) read->attributes.addresses.push_back(read_attribute());
    return read;
}

}  // namespace

// The zeros end a string, and make a read of a wider type than was stored give the same every time.
void* padded_copy(const void* bytes, size_t size) { return memcpy(calloc(size + 64, 1), bytes, size); }

Request& request() {
    static Request* const read = read_request();
    return *read;
}

}  // namespace vizkit::host
