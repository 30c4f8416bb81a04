// Attributes, by position. Host code casts their addresses, so an integer must have 64 bits and a float 32.
#pragma once

namespace gert {

class ContinuousVector {
public:
    ContinuousVector(void* items, size_t size) : capacity_(size), size_(size), items_(items) {}
    size_t GetSize() const { return size_; }
    size_t GetCapacity() const { return capacity_; }
    const void* GetData() const { return items_; }
    void* MutableData() { return items_; }

private:
    size_t capacity_, size_;
    void* items_;
};

template <typename T>
class TypedContinuousVector : public ContinuousVector {
public:
    const T* GetData() const { return static_cast<const T*>(ContinuousVector::GetData()); }
    T* MutableData() { return static_cast<T*>(ContinuousVector::MutableData()); }
};

class ContinuousVectorVector {
public:
    size_t GetSize() const { return rows.size(); }
    const ContinuousVector* Get(size_t index) const { return &rows.at(index); }

    std::vector<ContinuousVector> rows;
};

class RuntimeAttrs {
public:
    size_t GetAttrNum() const;
    template <typename T>
    const T* GetAttrPointer(size_t index) const { return static_cast<const T*>(address_of(index)); }
    const int64_t* GetInt(size_t index) const { return GetAttrPointer<int64_t>(index); }
    const float* GetFloat(size_t index) const { return GetAttrPointer<float>(index); }
    const bool* GetBool(size_t index) const { return GetAttrPointer<bool>(index); }
    const char* GetStr(size_t index) const { return GetAttrPointer<char>(index); }
    const Tensor* GetTensor(size_t index) const { return GetAttrPointer<Tensor>(index); }
    auto GetListInt(size_t index) const { return GetAttrPointer<TypedContinuousVector<int64_t>>(index); }
    auto GetListFloat(size_t index) const { return GetAttrPointer<TypedContinuousVector<float>>(index); }
    auto GetListListInt(size_t index) const { return GetAttrPointer<ContinuousVectorVector>(index); }
    auto GetListListFloat(size_t index) const { return GetAttrPointer<ContinuousVectorVector>(index); }

    std::vector<const void*> addresses;

private:
    const void* address_of(size_t index) const;
};

}  // namespace gert
