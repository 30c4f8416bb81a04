#include "kernel_operator.h"
#include "kernel_operator_list_tensor_intf.h"

using namespace AscendC;

// Each block takes one tensor. Auto-sync is off for this operator, so it sets its own flags.
extern "C" __global__ __aicore__ void scale_list(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
    GET_TILING_DATA(data, tiling);
    if (TILING_KEY_IS(1)) {
        const uint32_t count = data.lengths[GetBlockIdx()];
        GlobalTensor<float> xGm, yGm;
        xGm.SetGlobalBuffer(ListTensorDesc((__gm__ void*)x).GetDataPtr<float>(GetBlockIdx()));
        yGm.SetGlobalBuffer(ListTensorDesc((__gm__ void*)y).GetDataPtr<float>(GetBlockIdx()));

        TPipe pipe;
        TBuf<TPosition::VECCALC> buffer;
        pipe.InitBuffer(buffer, count * sizeof(float));
        LocalTensor<float> values = buffer.Get<float>();
        const DataCopyExtParams burst{1, uint32_t(count * sizeof(float)), 0, 0, 0};
        DataCopyPad(values, xGm, burst, DataCopyPadExtParams<float>{false, 0, 0, 0});
        SetFlag<HardEvent::MTE2_V>(EVENT_ID0);
        WaitFlag<HardEvent::MTE2_V>(EVENT_ID0);
        Muls(values, values, data.scaling.factor, count);
        SetFlag<HardEvent::V_MTE3>(EVENT_ID0);
        WaitFlag<HardEvent::V_MTE3>(EVENT_ID0);
        DataCopyPad(yGm, values, burst);
    }
}
