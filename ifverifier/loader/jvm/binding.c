/* The native method of Checker.java. Java owns all the memory, and this keeps no state. */
#include "ifverifier.h"
#include "ifverifier_jvm_Checker.h"

#define JAVA(name) ifverifier_jvm_Checker_##name

JNIEXPORT jint JNICALL Java_ifverifier_jvm_Checker_workspaceBytes(JNIEnv *java, jclass owner) {
    (void)java, (void)owner;
    return sizeof(ifv_workspace);
}

static void *memory_of(JNIEnv *java, jobject buffer) {
    return (*java)->GetDirectBufferAddress(java, buffer);
}

static jint outcome(JNIEnv *java, ifv_status status, const ifv_place *place, jintArray out) {
    jint where[] = {place->method, place->offset, (jint)place->record};
    (*java)->SetIntArrayRegion(java, out, 0, 3, where);
    return status == IFV_OK ? IFV_OK : (jint)status << 8 | place->reason;
}

JNIEXPORT jint JNICALL Java_ifverifier_jvm_Checker_call(JNIEnv *java, jclass owner, jint function,
                                                        jobject memory, jobjectArray areas,
                                                        jint input_bytes, jobject parents,
                                                        jint loader, jintArray place) {
    ifv_workspace *workspace = memory_of(java, memory);
    ifv_config config = {.loader = (uint8_t)loader, .parents = memory_of(java, parents)};
    ifv_status status;
    (void)owner;
    for (int area = IFV_INPUT; area <= IFV_SCRATCH; area++) {
        jobject buffer = (*java)->GetObjectArrayElement(java, areas, area);
        config.memory[area] = memory_of(java, buffer);
        config.size[area] = (uint32_t)(*java)->GetDirectBufferCapacity(java, buffer);
    }
    config.size[IFV_INPUT] = (uint32_t)input_bytes;
    switch (function) {
    case JAVA(STORE_USED): return (jint)ifv_store_used(workspace, &config);
    case JAVA(IS_PLATFORM): return ifv_is_platform(workspace, &config);
    case JAVA(FORMAT): status = ifv_format(workspace, &config, JAVA(BUCKETS)); break;
    case JAVA(LOAD): status = ifv_load(workspace, &config); break;
    default: status = ifv_verdict(workspace, &config);
    }
    return outcome(java, status, &workspace->place, place);
}
