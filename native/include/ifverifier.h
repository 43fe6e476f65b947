/* The ifverifier checker: verifies annotated classes, one at a time, in one pass.
 *
 * It allocates nothing and keeps no state of its own. The caller gives it a workspace, and four
 * areas of storage that it reads in place. docs/porting.md has a complete example.
 */
#ifndef IFVERIFIER_H
#define IFVERIFIER_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Define IFV_NO_RANGES to leave out the range analysis, or IFV_FLOWS_ONLY to leave out access rules
 * and exact facts as well. The checker then rejects a class or a policy that needs what it lacks.
 */
#if !defined IFV_FLOWS_ONLY && !defined IFV_NO_RANGES
#define IFV_RANGES
#endif

/* Define IFV_CAP, for the library and its users alike, to check a card's load files in place of
 * class files. What is said of a class here then holds of a package. */

/* Bounds. Define IFV_SMALL, for the library and its users alike, to get a device's. */
#ifdef IFV_SMALL
#define IFV_MAX_NODES 64      /* in one method */
#define IFV_MAX_SLOTS 80      /* locals and stack of one method */
#define IFV_MAX_HANDLERS 32   /* of one method */
#define IFV_MAX_REGIONS 16    /* open at once */
#define IFV_MAX_SUPERTYPES 32 /* of one class */
#define IFV_FLIGHT_BYTES 240  /* for the values computed since the last frame */
#ifdef IFV_CAP
#define IFV_STATE_BYTES (254 + 48 * sizeof(void *))
#else
#define IFV_STATE_BYTES (257 + 42 * sizeof(void *))
#endif
#ifdef IFV_RANGES
#define IFV_WORKSPACE_BYTES (IFV_FLIGHT_BYTES + 2 * IFV_MAX_SLOTS + IFV_STATE_BYTES + 16)
#else
#define IFV_WORKSPACE_BYTES (IFV_FLIGHT_BYTES + 2 * IFV_MAX_SLOTS + IFV_STATE_BYTES)
#endif
#else
#define IFV_MAX_NODES 248
#define IFV_MAX_SLOTS 8192
#define IFV_MAX_HANDLERS 1024
#define IFV_MAX_REGIONS 255
#define IFV_MAX_SUPERTYPES 255
#define IFV_FLIGHT_BYTES 204800
#define IFV_WORKSPACE_BYTES (IFV_FLIGHT_BYTES + 2 * IFV_MAX_SLOTS + 32768)
#endif

/* The scratch area that a class with so many constants needs. */
#ifdef IFV_CAP /* Each interface method that a package calls counts as a constant. */
#define IFV_SCRATCH_BYTES(constants) (5 * (uint32_t)(constants) + 6)
#else
#define IFV_SCRATCH_BYTES(constants) (8 * (uint32_t)(constants))
#endif

typedef enum ifv_status {
    IFV_OK = 0,
    IFV_PENDING = 1, /* an assumption waits for a class that is not loaded */
    /* The class or its certificate cannot be read. */
    IFV_BAD_CLASS = 10,       /* not a well-formed class file */
    IFV_UNSUPPORTED = 11,     /* a class version or an instruction that has no rule */
    IFV_NO_CERTIFICATE = 12,  /* not annotated */
    IFV_BAD_CERTIFICATE = 13, /* malformed, or present twice */
    IFV_BAD_VERSION = 14,     /* a certificate of another format */
    /* The proof does not hold. */
    IFV_NO_FRAME = 20,         /* a jump target or handler has no frame */
    IFV_BAD_FRAME = 21,        /* the state is not below the frame */
    IFV_BAD_REGION = 22,       /* a branch is outside its region, or a region is left early */
    IFV_BAD_PLACEMENT = 23,    /* an object is placed in a node that cannot hold it */
    IFV_BAD_SIGNATURE = 24,    /* the code has a flow that its signature or proof omits */
    IFV_NO_ASSUMPTION = 25,    /* a call has no assumption of the right kind */
    IFV_BAD_ACCESS_PROOF = 26, /* what it claims about access rules is not so */
    IFV_BAD_RANGE_PROOF = 27,  /* what it claims about ranges and bounds is not so */
    /* The class does not fit with the dictionaries. */
    IFV_DUPLICATE = 30,      /* the name is taken, by a class or by the platform */
    IFV_NO_SUPERTYPE = 31,   /* a supertype is not loaded */
    IFV_BAD_ASSUMPTION = 32, /* a method or initialiser does more than a class assumes */
    IFV_BAD_LABEL = 33,      /* a field's label is not the one assumed */
    IFV_NOT_LOADED = 34,     /* no such package: of an import, or to delete */
    IFV_IN_USE = 35,         /* another package imports the one to delete */
    /* The policy is not met. */
    IFV_LEAK = 40,        /* an entry lets a secret reach a public place */
    IFV_WEAK_POLICY = 41, /* proved under a weaker policy than the store's */
    IFV_NOT_SHARED = 42,  /* a secret reaches an applet or instance that may not have it */
    IFV_UNGUARDED = 43,   /* an access rule may be broken */
    /* A bound is passed. */
    IFV_TOO_MANY_NODES = 50,
    IFV_TOO_MANY_SLOTS = 51,
    IFV_TOO_MANY_HANDLERS = 52,
    IFV_TOO_MANY_REGIONS = 53,
    IFV_TOO_MANY_SUPERTYPES = 54,
    IFV_TOO_MANY_VALUES = 55,
    IFV_TOO_MANY_STEPS = 56, /* on the host, whose other bounds would allow minutes of work */
    /* Storage. */
    IFV_FULL = 60,         /* no room in the store or the scratch area */
    IFV_WRITE_FAILED = 61, /* the write callback failed */
    IFV_BAD_STORE = 62,    /* not formatted, damaged, or made for other contracts */
    IFV_BAD_CONTRACTS = 63 /* the contracts' image was made for another version of the checker */
} ifv_status;

typedef enum ifv_area {
    IFV_INPUT,     /* the class to load, or the policy to format with; never written */
    IFV_CONTRACTS, /* the platform contracts; never written */
    IFV_STORE,     /* the dictionaries; must survive a restart */
    IFV_SCRATCH    /* an index of the class being loaded; need not survive the call */
} ifv_area;

#ifdef __AVR__
#define IFV_MAX_AREA_BYTES 0xFFFFFul
#else
#define IFV_MAX_AREA_BYTES 0x3FFFFFFFul
#endif

/* A device has no RAM to spare for the members that IFV_READ, below, leaves unused. */
#if defined IFV_SMALL && defined IFV_READ
#define IFV_ONLY_READ
#endif

typedef struct ifv_config {
    void *context; /* passed to the callbacks */
#ifndef IFV_ONLY_READ
    /* Reads one byte of an area that has no `memory`. Only IFV_SMALL allows such an area. */
    uint8_t (*read)(void *context, ifv_area area, uint32_t offset);
#endif
    /* Writes one byte, and returns 0 if it did. Writes must take effect in order. One that
     * is cut short may leave any value in its byte, but must change no other.
     * If it is NULL, the store and the scratch area are written through `memory`, in any order. */
    int (*write)(void *context, ifv_area area, uint32_t offset, uint8_t byte);
    uint32_t size[4];         /* of each area, at most IFV_MAX_AREA_BYTES */
#ifndef IFV_ONLY_READ
    const uint8_t *memory[4]; /* where an area can be read directly; else NULL */
#endif
    /* A tree of class loaders: the one that loads now, and each one's parent, which has a lower
     * number. With a single loader these are 0 and NULL. */
    uint8_t loader;
    const uint8_t *parents;
} ifv_config;

/* Define IFV_READ as a function's name, and it is called in place of `read`, with `memory` unused.
 * An optimiser can then inline it, which on an 8-bit part halves the cost of a read. */
#ifdef IFV_READ
uint8_t IFV_READ(void *context, ifv_area area, uint32_t offset);
#endif

#define IFV_NOWHERE 0xFFFFu

/* Where a class was rejected. What does not apply is IFV_NOWHERE. */
typedef struct ifv_place {
    uint16_t method;   /* its position among the class's methods */
    uint16_t offset;   /* in that method's code */
    uint16_t constant; /* the reference whose assumption was being checked */
    uint32_t record;   /* the offset in the store of the record that it conflicts with, or 0 */
    uint8_t reason;    /* which of its status's checks failed: see ifverifier/images/reasons.py */
} ifv_place;

typedef union ifv_workspace {
    ifv_place place; /* valid after a call that fails */
    uint64_t alignment;
    uint8_t bytes[IFV_WORKSPACE_BYTES];
} ifv_workspace;

/* Makes an empty store. The input is its compiled policy, or empty for the default:
 * `flows faults`, no release and no reader.
 * `buckets` is the size of its hash table: about one for each 128 bytes of store. */
ifv_status ifv_format(ifv_workspace *workspace, const ifv_config *config, uint16_t buckets);

/* Checks the class in the input and adds it to the store. If the class is rejected, or power is
 * cut before the last write, the dictionaries stay as they were. */
ifv_status ifv_load(ifv_workspace *workspace, const ifv_config *config);

/* IFV_OK if the promise holds for the classes loaded so far, so that they may run.
 * Every call first undoes a load that was cut short. */
ifv_status ifv_verdict(ifv_workspace *workspace, const ifv_config *config);

/* The bytes of the store that are in use, or 0 if it is not a store. */
uint32_t ifv_store_used(ifv_workspace *workspace, const ifv_config *config);

#ifdef IFV_CAP
#define IFV_MAX_AID_BYTES 16

/* Deletes the package whose AID is the input, whole or not at all. It needs free room in the store
 * for a copy of what later packages hold there. If power is cut, the next call may need that copy,
 * so make it with the same store before anything else is written to that room. */
ifv_status ifv_delete(ifv_workspace *workspace, const ifv_config *config);

typedef struct ifv_package_info {
    uint8_t aid[IFV_MAX_AID_BYTES], aid_length;
    uint8_t major, minor;
    uint8_t has_applets;
} ifv_package_info;

/* Describes the index-th package in the order of loading, and returns 1; or 0 past the last. */
uint8_t ifv_package(ifv_workspace *workspace, const ifv_config *config, uint16_t index,
                    ifv_package_info *out);
#else
/* 1 if the input names a class of the platform, or of a package that the floor calls `outside`. A
 * loader may take only those from elsewhere. The input is two bytes of length, then `a/b/C`. */
int ifv_is_platform(ifv_workspace *workspace, const ifv_config *config);
#endif

/* The lattice of flow bytes. */
uint8_t ifv_flow_join(uint8_t a, uint8_t b);
uint8_t ifv_flow_meet(uint8_t a, uint8_t b);

#ifdef __cplusplus
}
#endif

#endif
