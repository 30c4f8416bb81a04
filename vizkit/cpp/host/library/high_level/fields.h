// The fields of the high-level library's tiling structs, in order. U is a uint32_t, I an int32_t, F any other number,
// A an array and S a nested struct. plain_structs.h and structs.h each make one form of struct from these lists.
#pragma once

#define VIZKIT_FIELDS_LogSoftMaxTiling(U, I, F, A, S) \
    U(srcM) U(srcK) U(srcSize) U(outMaxM) U(outMaxK) U(outMaxSize) U(splitM) U(splitK) U(splitSize) U(reduceM) \
    U(reduceK) U(reduceSize) U(rangeM) U(tailM) U(tailSplitSize) U(tailReduceSize)

#define VIZKIT_FIELDS_SoftMaxTiling(U, I, F, A, S) \
    U(srcM) U(srcK) U(srcSize) U(outMaxM) U(outMaxK) U(outMaxSize) U(splitM) U(splitK) U(splitSize) U(reduceM) \
    U(reduceK) U(reduceSize) U(rangeM) U(tailM) U(tailSplitSize) U(tailReduceSize)

#define VIZKIT_FIELDS_TConv3DApiTiling(U, I, F, A, S) \
    F(uint64_t, orgDo) U(orgCo) F(uint64_t, orgHo) F(uint64_t, orgWo) F(uint64_t, orgDi) U(orgCi) F(uint64_t, orgHi) \
    F(uint64_t, orgWi) U(kernelD) U(kernelH) U(kernelW) F(uint64_t, singleCoreDo) U(singleCoreCo) \
    F(uint64_t, singleCoreM) U(singleCoreGroupOpt) U(groups) U(strideH) U(strideW) U(strideD) U(dilationH) \
    U(dilationW) U(dilationD) U(padHead) U(padTail) U(padUp) U(padDown) U(padLeft) U(padRight) U(mL0) U(kL0) U(nL0) \
    U(kAL1) U(kAL1Tail) U(kBL1) U(kBL1Tail) U(nBL1) U(mAL1) U(kBL1DivK0) U(kBL1TailDivK0) U(nBL1DivnL0) U(mAL1DivmL0) \
    U(cin1InAL1) U(cin1InAL1Tail) U(nL0xk0) F(uint64_t, kL0xorgCoAlignN0) F(uint64_t, kernelHxkernelW) \
    F(uint64_t, cin1xOriHixOriWixk0) F(uint64_t, oriHixOriWixk0) F(uint64_t, oriWixk0) F(uint64_t, orgHixWi) \
    F(uint64_t, orgHoxWo) U(pBufferFlag) U(groupOpt) U(cinOpt) U(coutOpt) F(int8_t, offsetx) F(uint8_t, bl1FullLoad) \
    F(uint8_t, al1FullLoad) F(uint8_t, bl1BypassFlag) F(uint8_t, iterateMNOrder) F(uint8_t, biasFullLoadFlag) \
    F(uint8_t, fixpParamsFullLoadFlag) F(uint8_t, hf32Enable) F(uint8_t, hf32TransMode) F(uint8_t, resvered1) \
    F(uint16_t, resvered2) U(resvered3)

#define VIZKIT_FIELDS_TConv3DBpFilterTiling(U, I, F, A, S) \
    U(batch) U(cin) U(cout) U(cin1G) U(cout1G) U(dout) U(ho) U(wo) U(di) U(hi) U(wi) U(dk) U(hk) U(wk) U(group) \
    U(strideD) U(strideH) U(strideW) U(padFront) U(padBack) U(padUp) U(padDown) U(padLeft) U(padRight) U(dilationD) \
    U(dilationH) U(dilationW) U(channelSize) U(al0Pbuffer) U(bl0Pbuffer) U(cl0Pbuffer) U(al1Pbuffer) U(bl1Pbuffer) \
    U(baseM) U(baseK) U(baseN) U(m0) U(k0) U(n0) U(stepM) U(stepN) U(stepKa) U(stepKb) U(iterateOrder) U(bl1Bound) \
    U(hf32Flag) U(singleCoreDk) U(singleCoreGroup) U(singleCoreCout) U(singleCoreHo) F(uint64_t, singleCoreBatch) \
    F(uint64_t, singleCoreCin)

#define VIZKIT_FIELDS_Conv3DBpFilterParams(U, I, F, A, S) \
    U(totalL1Size)

#define VIZKIT_FIELDS_TConv3DBpFilterBasicBlockTiling(U, I, F, A, S) \
    U(singleCoreM) U(singleCoreN) U(singleCoreK)

#define VIZKIT_FIELDS_Conv3DBackpropFilterTilingData(U, I, F, A, S) \
    S(Conv3DBpFilterParams, params) S(TConv3DBpFilterTiling, dwTiling) \
    S(TConv3DBpFilterBasicBlockTiling, basicBlockTiling)

#define VIZKIT_FIELDS_TConv3DBackpropInputTiling(U, I, F, A, S) \
    U(batch) U(cin) U(cout) U(cout1) U(cin1) U(cout1G) U(cin1G) U(c0) U(c0Bits) U(dout) U(ho) U(wo) U(di) U(hi) U(wi) \
    U(dk) U(hk) U(wk) U(group) U(strideD) U(strideH) U(strideW) U(padFront) U(padBack) U(padUp) U(padDown) U(padLeft) \
    U(padRight) U(backpropPadTail) U(backpropPadUp) U(backpropPadDown) U(backpropPadLeft) U(backpropPadRight) \
    U(dilationD) U(dilationH) U(dilationW) U(al0Pbuffer) U(bl0Pbuffer) U(cl0Pbuffer) U(al1Pbuffer) U(bl1Pbuffer) \
    U(singleCoreGroup) U(singleCoreCout) U(singleCoreCout1) U(singleCoreCin1) U(singleCoreDin) U(singleCoreHo) \
    U(baseM) U(baseK) U(baseN) U(baseD) U(baseBatch) U(baseGroup) U(stepM) U(stepN) U(stepKa) U(stepKb) U(stepBatch) \
    U(stepGroup) U(iterateOrder) I(hf32Flag) I(initOutputFlag) I(reserved) F(uint64_t, singleCoreBatch) \
    F(uint64_t, singleCoreM) F(uint64_t, singleCoreCin)

#define VIZKIT_FIELDS_Conv3DBackpropInputTilingData(U, I, F, A, S) \
    S(TConv3DBackpropInputTiling, conv3DDxTiling)

#define VIZKIT_FIELDS_Mc2ServerCfg(U, I, F, A, S) \
    U(version) F(uint8_t, debugMode) F(uint8_t, sendArgIndex) F(uint8_t, recvArgIndex) F(uint8_t, commOutArgIndex) \
    A(uint8_t, 8, reserved)

#define VIZKIT_FIELDS_Mc2HcommCfg(U, I, F, A, S) \
    F(uint8_t, skipLocalRankCopy) F(uint8_t, skipBufferWindowCopy) F(uint8_t, stepSize) A(char, 13, reserved) \
    A(char, 128, groupName) A(char, 128, algConfig) U(opType) U(reduceType)

#define VIZKIT_FIELDS_Mc2InitTiling(U, I, F, A, S) \
    A(uint8_t, 64, reserved)

#define VIZKIT_FIELDS_Mc2CcTiling(U, I, F, A, S) \
    A(uint8_t, 512, reserved)

#define VIZKIT_FIELDS_TCubeTiling(U, I, F, A, S) \
    I(usedCoreNum) I(M) I(N) I(Ka) I(Kb) I(singleCoreM) I(singleCoreN) I(singleCoreK) I(baseM) I(baseN) I(baseK) \
    I(depthA1) I(depthB1) I(stepM) I(stepN) I(isBias) I(transLength) I(iterateOrder) I(shareMode) I(shareL1Size) \
    I(shareL0CSize) I(shareUbSize) I(batchM) I(batchN) I(singleBatchM) I(singleBatchN) I(stepKa) I(stepKb) \
    I(depthAL1CacheUB) I(depthBL1CacheUB) I(dbL0A) I(dbL0B) I(dbL0C) I(ALayoutInfoB) I(ALayoutInfoS) I(ALayoutInfoN) \
    I(ALayoutInfoG) I(ALayoutInfoD) I(BLayoutInfoB) I(BLayoutInfoS) I(BLayoutInfoN) I(BLayoutInfoG) I(BLayoutInfoD) \
    I(CLayoutInfoB) I(CLayoutInfoS1) I(CLayoutInfoN) I(CLayoutInfoG) I(CLayoutInfoS2) I(BatchNum) I(mxTypePara)

#define VIZKIT_FIELDS_BatchNormTiling(U, I, F, A, S) \
    U(originalBLength) U(meanVarSize) U(meanTmpTensorPos) U(varianceTmpTensorPos) U(tmpBufSize) U(oneTmpSize) \
    U(firstTmpStartPos) U(secondTmpStartPos) U(thirdTmpStartPos) U(loopRound) U(inputTailSize) U(inputTailPos) \
    U(meanVarTailSize) U(meanVarTailPos) U(bshCurLength) U(shCurLength) F(float, firstDimValueBack) \
    U(castHalfRepStride) U(shCurLengthBlockNum) U(castHalfOutRepStride)

#define VIZKIT_FIELDS_DeepNormTiling(U, I, F, A, S) \
    U(bLength) U(sLength) U(hLength) U(originalHLength) U(inputXSize) U(meanVarSize) U(numberOfTmpBuf) \
    U(meanTmpTensorPos) U(meanTmpTensorSize) U(varianceTmpTensorPos) U(varianceTmpTensorSize) U(tmpBufSize) \
    U(oneTmpSize) U(firstTmpStartPos) U(secondTmpStartPos) U(thirdTmpStartPos) U(loopRound) U(inputRoundSize) \
    U(inputTailSize) U(inputTailPos) U(meanVarRoundSize) U(meanVarTailSize) U(meanVarTailPos) U(bshCurLength) \
    U(bsCurLength) F(float, lastDimValueBack)

#define VIZKIT_FIELDS_GroupNormTiling(U, I, F, A, S) \
    U(n) U(c) U(hw) U(g) U(d) U(hwAlignSize) U(dhwAlignSize) U(inputXSize) U(meanVarSize) U(numberOfTmpBuf) \
    U(meanTmpTensorPos) U(meanTmpTensorSize) U(varianceTmpTensorPos) U(varianceTmpTensorSize) U(tmpBufSize) \
    U(oneTmpSize) U(firstTmpStartPos) U(secondTmpStartPos) U(thirdTmpStartPos) U(loopRound) U(inputRoundSize) \
    U(inputTailSize) U(inputTailPos) U(meanVarRoundSize) U(meanVarTailSize) U(meanVarTailPos) U(bshCurLength) \
    U(bsCurLength) F(float, factor) F(bool, smallShape)

#define VIZKIT_FIELDS_LayerNormGradBetaTiling(U, I, F, A, S) \
    U(stackBufferSize) U(bLength) U(sLength) U(hLength) U(originalHLength) U(bshLength) U(bsLength) U(oneCalSize) \
    U(numberOfTmpBuf) U(loopRound) U(inputTailSize) U(inputTailPos) U(bsTailSize) U(bshCurLength) U(bsCurLength) \
    U(gammaTempTensorPos) U(betaTempTensorPos) U(inputDyTmpTensorPos) U(resForGammaTmpTensorPos) U(reserved)

#define VIZKIT_FIELDS_LayerNormGradTiling(U, I, F, A, S) \
    U(stackBufferSize) U(bLength) U(sLength) U(hLength) U(originalHLength) U(oneCalSize) U(nohCalSize) U(loopNum) \
    U(tailSize) U(nohTailSize) U(tmpTensorBSHPos) U(tmpTensorBSHSize) U(pdVarTensorPos) U(pdVarTensorSize) \
    U(pdMeanTensorPos) U(pdMeanTensorSize) U(x1TensorPos) U(x1TensorSize) U(x2TensorPos) U(x2TensorSize) \
    U(x3TensorPos) U(x3TensorSize) U(tmpTensorPos) U(tmpTensorSize) U(tmpTensor1Pos) U(tmpTensor1Size) \
    U(tmpTensor2Pos) U(tmpTensor2Size) U(lastDimValueBack) U(lastDimValueBackMulTwo)

#define VIZKIT_FIELDS_LayerNormTiling(U, I, F, A, S) \
    U(bLength) U(sLength) U(hLength) U(originalHLength) U(inputXSize) U(meanVarSize) U(numberOfTmpBuf) \
    U(meanTmpTensorPos) U(meanTmpTensorSize) U(varianceTmpTensorPos) U(varianceTmpTensorSize) U(tmpBufSize) \
    U(oneTmpSize) U(firstTmpStartPos) U(secondTmpStartPos) U(thirdTmpStartPos) U(loopRound) U(inputRoundSize) \
    U(inputTailSize) U(inputTailPos) U(meanVarRoundSize) U(meanVarTailSize) U(meanVarTailPos) U(bshCurLength) \
    U(bsCurLength) F(float, lastDimValueBack)

#define VIZKIT_FIELDS_LayerNormSeparateTiling(U, I, F, A, S) \
    U(aLength) U(rLength) U(halfAddRepeatTimes) U(rHeadLength) F(float, k2Rec) F(float, k2RRec) U(inputXSize) \
    U(meanVarSize) U(numberOfTmpBuf) U(varianceTmpTensorPos) U(varianceTmpTensorSize) U(tmpBufSize) U(oneTmpSize) \
    U(firstTmpStartPos) U(secondTmpStartPos) U(thirdTmpStartPos) U(loopRound) U(inputRoundSize) U(inputTailSize) \
    U(inputTailPos) U(meanVarRoundSize) U(meanVarTailSize) U(meanVarTailPos) U(arCurLength) U(aCurLength) \
    F(float, rValueBack)

#define VIZKIT_FIELDS_RmsNormTiling(U, I, F, A, S) \
    U(bLength) U(sLength) U(hLength) U(originalHLength) F(float, reciprocalOfHLength) U(mainBshLength) U(mainBsLength) \
    U(mainBsLengthAlign) U(loopRound) U(inputTailPos) U(tailBshLength) U(tailBsLength)

#define VIZKIT_FIELDS_UnPadTiling(U, I, F, A, S) \
    U(srcHeight) U(srcWidth) U(tmpBuffer1BlockNum) U(tmpBuffer1RowNum) U(tmpBuffer2Offset) U(widthTiling) \
    U(widthFractal) U(widthFractalTail)

#define VIZKIT_FIELDS_PadTiling(U, I, F, A, S) \
    U(srcHeight) U(srcWidth) U(srcOriWidth) U(widthWithoutLastBlock) U(blocksPerRow) U(heightTiling) U(heightFractal) \
    U(heightFractalTail) U(mainLoopOffset) U(tailBlockOffset) U(tmpBuffer1BlockNum) U(tmpBuffer1RowNum) \
    U(tmpBuffer2Offset) U(widthTiling) U(widthFractal) U(widthFractalTail) U(widthFractalTailAlingned) U(brcbTiling) \
    U(brcbFractal) U(brcbFractalTail) U(maxRepeatTimes) U(brcbTilingRepeatTimes) U(brcbTilingRepeatTimesTail) \
    U(brcbFractalTailRepeatTimes) U(brcbFractalTailRepeatTimesTail) U(reserved)

#define VIZKIT_FIELDS_TopkTiling(U, I, F, A, S) \
    I(tmpLocalSize) I(allDataSize) I(innerDataSize) U(sortRepeat) I(mrgSortRepeat) I(kAlignFourBytes) \
    I(kAlignTwoBytes) I(maskOffset) I(maskVreducev2FourBytes) I(maskVreducev2TwoBytes) I(mrgSortSrc1offset) \
    I(mrgSortSrc2offset) I(mrgSortSrc3offset) I(mrgSortTwoQueueSrc1Offset) I(mrgFourQueueTailPara1) \
    I(mrgFourQueueTailPara2) I(srcIndexOffset) U(copyUbToUbBlockCount) I(topkMrgSrc1MaskSizeOffset) \
    I(topkNSmallSrcIndexOffset) U(vreduceValMask0) U(vreduceValMask1) U(vreduceIdxMask0) U(vreduceIdxMask1) \
    F(uint16_t, vreducehalfValMask0) F(uint16_t, vreducehalfValMask1) F(uint16_t, vreducehalfValMask2) \
    F(uint16_t, vreducehalfValMask3) F(uint16_t, vreducehalfValMask4) F(uint16_t, vreducehalfValMask5) \
    F(uint16_t, vreducehalfValMask6) F(uint16_t, vreducehalfValMask7)

#define VIZKIT_FIELDS_ConfusionTransposeTiling(U, I, F, A, S) \
    U(param0) U(param1) U(param2) U(param3) U(param4) U(param5) U(param6) U(param7) U(param8) U(param9) U(param10) \
    U(param11) U(param12) U(param13) U(param14) U(param15) U(param16) U(param17)

#define VIZKIT_HIGH_LEVEL_STRUCTS(X) \
    X(LogSoftMaxTiling) X(SoftMaxTiling) X(TConv3DApiTiling) X(TConv3DBpFilterTiling) X(Conv3DBpFilterParams) \
    X(TConv3DBpFilterBasicBlockTiling) X(Conv3DBackpropFilterTilingData) X(TConv3DBackpropInputTiling) \
    X(Conv3DBackpropInputTilingData) X(Mc2ServerCfg) X(Mc2HcommCfg) X(Mc2InitTiling) X(Mc2CcTiling) X(TCubeTiling) \
    X(BatchNormTiling) X(DeepNormTiling) X(GroupNormTiling) X(LayerNormGradBetaTiling) X(LayerNormGradTiling) \
    X(LayerNormTiling) X(LayerNormSeparateTiling) X(RmsNormTiling) X(UnPadTiling) X(PadTiling) X(TopkTiling) \
    X(ConfusionTransposeTiling)
