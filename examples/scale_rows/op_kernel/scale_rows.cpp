#include "kernel_operator.h"
#include "scale_rows_tiling_data.h"

using namespace AscendC;

template <typename T>
class ScaleRows {
public:
    __aicore__ inline void Init(GM_ADDR x, GM_ADDR y, const ScaleRowsTilingData& data, TPipe& pipe) {
        tiling = data;
        const bool isLastCore = GetBlockIdx() == GetBlockNum() - 1;
        rows = isLastCore ? tiling.rowsOnLastCore : tiling.rowsPerCore;
        const int64_t first = GetBlockIdx() * tiling.rowsPerCore * tiling.width;
        xGm.SetGlobalBuffer((__gm__ T*)x + first);
        yGm.SetGlobalBuffer((__gm__ T*)y + first);

        pipe.InitBuffer(xQueue, 2, tiling.pieceLen * sizeof(T));
        pipe.InitBuffer(yQueue, 2, tiling.pieceLen * sizeof(T));
        pipe.InitBuffer(valueBuffer, tiling.pieceLen * sizeof(float));
        pipe.InitBuffer(magnitudeBuffer, tiling.pieceLen * sizeof(float));
        values = valueBuffer.Get<float>();
        magnitudes = magnitudeBuffer.Get<float>();
    }

    __aicore__ inline void ProcessWholeRows() {
        for (int64_t row = 0; row < rows; ++row) {
            Load(row * tiling.width, tiling.width);
            const float largest = LargestMagnitude(tiling.width);
            ScaleAndStore(row * tiling.width, tiling.width, largest);
        }
    }

    __aicore__ inline void ProcessPieces() {
        for (int64_t row = 0; row < rows; ++row) {
            float largest = 0;
            for (int64_t piece = 0; piece < tiling.pieces; ++piece) {
                Load(StartOf(row, piece), LengthOf(piece));
                const float largestHere = LargestMagnitude(LengthOf(piece));
                largest = largestHere > largest ? largestHere : largest;
            }
            for (int64_t piece = 0; piece < tiling.pieces; ++piece) {
                Load(StartOf(row, piece), LengthOf(piece));
                ScaleAndStore(StartOf(row, piece), LengthOf(piece), largest);
            }
        }
    }

private:
    __aicore__ inline int64_t StartOf(int64_t row, int64_t piece) { return row * tiling.width + piece * tiling.pieceLen; }
    __aicore__ inline int32_t LengthOf(int64_t piece) { return piece == tiling.pieces - 1 ? tiling.tailLen : tiling.pieceLen; }

    // Brings `count` elements of x into `values`, as floats. DataCopyPad takes any length, where DataCopy needs whole data blocks.
    __aicore__ inline void Load(int64_t start, int32_t count) {
        LocalTensor<T> loaded = xQueue.AllocTensor<T>();
        const DataCopyExtParams oneBurst{1, uint32_t(count * sizeof(T)), 0, 0, 0};
        DataCopyPad(loaded, xGm[start], oneBurst, DataCopyPadExtParams<T>{false, 0, 0, 0});
        xQueue.EnQue(loaded);

        loaded = xQueue.DeQue<T>();
        if constexpr (IsSameType<T, float>::value) {
            Adds(values, loaded, 0.0f, count);
        } else {
            Cast(values, loaded, RoundMode::CAST_NONE, count);
        }
        xQueue.FreeTensor(loaded);
    }

    __aicore__ inline float LargestMagnitude(int32_t count) {
        Abs(magnitudes, values, count);
        ReduceMax(magnitudes, magnitudes, magnitudes, count);
        return magnitudes.GetValue(0);
    }

    __aicore__ inline void ScaleAndStore(int64_t start, int32_t count, float largest) {
        const float factor = largest > 0 ? tiling.peak / largest : 1.0f;
        LocalTensor<T> scaled = yQueue.AllocTensor<T>();
        if constexpr (IsSameType<T, float>::value) {
            Muls(scaled, values, factor, count);
        } else {
            Muls(values, values, factor, count);
            Cast(scaled, values, RoundMode::CAST_RINT, count);
        }
        yQueue.EnQue(scaled);

        scaled = yQueue.DeQue<T>();
        const DataCopyExtParams oneBurst{1, uint32_t(count * sizeof(T)), 0, 0, 0};
        DataCopyPad(yGm[start], scaled, oneBurst);
        yQueue.FreeTensor(scaled);
    }

    ScaleRowsTilingData tiling;
    int64_t rows;
    GlobalTensor<T> xGm, yGm;
    TQue<TPosition::VECIN, 1> xQueue;
    TQue<TPosition::VECOUT, 1> yQueue;
    TBuf<TPosition::VECCALC> valueBuffer, magnitudeBuffer;
    LocalTensor<float> values, magnitudes;
};

extern "C" __global__ __aicore__ void scale_rows(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
    REGISTER_TILING_DEFAULT(ScaleRowsTilingData);
    GET_TILING_DATA(data, tiling);
    TPipe pipe;
    ScaleRows<DTYPE_X> kernel;
    kernel.Init(x, y, data, pipe);
    if (TILING_KEY_IS(KEY_WHOLE_ROWS)) {
        kernel.ProcessWholeRows();
    } else if (TILING_KEY_IS(KEY_PIECES)) {
        kernel.ProcessPieces();
    }
}
