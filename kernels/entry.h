/* The kernel that calls FY_CALLED, an entry point of a kernel file, with each pointer moved on by
 * its offset. PoCL compiles three copies of a kernel's own body, so a work-item that is alone works
 * in a function. */

#ifdef FY_CUDA
/* C++ does not convert a void pointer unasked. */
struct fy_pointer {
    char *address;
    template <typename Element> __device__ operator Element *() const {
        return (Element *)address;
    }
};
#define FY_POINTER(address) \
    fy_pointer {            \
        address             \
    }
#else
#define FY_POINTER(address) (FY_GLOBAL void *)(address)
#endif

typedef struct {
    uint64_t offsets[FY_ADDRESS_COUNT];
    int64_t first_group; /* of this slice of the grid */
    int64_t groups;
    FY_CALLED_ARGUMENTS given;
#ifdef FY_HAS_ENDING
    fy_arguments ending;
#endif
} fy_entry_arguments;

#define FY_MEMORY_PARAMETER(n) FY_GLOBAL char *memory##n,
#define FY_ADDRESS_ARGUMENT(n) , FY_POINTER(memory##n + arguments.offsets[n])
#define FY_PASSED_MEMORY(n) memory##n,

/* An ending's memories follow those of the entry point. */
#ifdef FY_HAS_ENDING
#define FY_CALL                                                                           \
    const fy_ending ending = {arguments.ending, {FY_ENDING_ADDRESSES(FY_PASSED_MEMORY)}}; \
    FY_NAME(FY_CALLED)(work, arguments.given FY_OWN_ADDRESSES(FY_ADDRESS_ARGUMENT), &ending)
#else
#define FY_CALL FY_NAME(FY_CALLED)(work, arguments.given FY_ADDRESSES(FY_ADDRESS_ARGUMENT))
#endif

#ifdef FY_ALONE
FY_SLOW_FUNCTION void fy_call_alone(FY_ADDRESSES(FY_MEMORY_PARAMETER) fy_work work,
                                    fy_entry_arguments arguments) {
    work.item = 0;
    work.items = 1;
    FY_CALL;
}
#endif

FY_KERNEL fy_main(FY_ADDRESSES(FY_MEMORY_PARAMETER) fy_entry_arguments arguments) {
    FY_BEGIN_KERNEL
    fy_work work;
    work.group = arguments.first_group + (int64_t)fy_group_id(0);
    work.groups = arguments.groups;
    work.item = fy_local_id(0);
    work.items = fy_local_size(0);
#if FY_SHARED_BYTES > 0
    FY_SHARED uint64_t FY_ALIGNED(16) shared[(FY_SHARED_BYTES + 7) / 8];
    work.shared = shared;
#else
    work.shared = 0;
#endif
#ifdef FY_ALONE
    fy_call_alone(FY_ADDRESSES(FY_PASSED_MEMORY) work, arguments);
#else
    FY_CALL;
#endif
}
