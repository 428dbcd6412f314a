/* The records of a ZIP archive, from PKWARE's application note. */
#ifndef FYI_ZIP_H
#define FYI_ZIP_H

#define FYI_ZIP_LOCAL_SIGNATURE "PK\3\4"
#define FYI_ZIP_ENTRY_SIGNATURE "PK\1\2"
#define FYI_ZIP_END_SIGNATURE "PK\5\6"
#define FYI_ZIP_END64_SIGNATURE "PK\6\6"
#define FYI_ZIP_LOCATOR_SIGNATURE "PK\6\7"

/* The sizes of their fixed parts. */
enum {
    FYI_ZIP_SIGNATURE_BYTES = 4,
    FYI_ZIP_LOCAL_BYTES = 30,
    FYI_ZIP_ENTRY_BYTES = 46,
    FYI_ZIP_END_BYTES = 22,
    FYI_ZIP_END64_BYTES = 56,
    FYI_ZIP_LOCATOR_BYTES = 20
};

enum {
    FYI_ZIP_STORED = 0,
    FYI_ZIP_DEFLATED = 8
};
enum {
    FYI_ZIP_ENCRYPTED_FLAG = 1,
    FYI_ZIP_UTF8_FLAG = 1 << 11
};

/* A 32-bit field with this value stands for a 64-bit one in the extra field with this tag. */
#define FYI_ZIP_WIDE 0xffffffffu
#define FYI_ZIP_WIDE_TAG 1

/* An extra field that holds an alignment, and the zeros that bring the member's data to it. */
#define FYI_ZIP_PADDING_TAG 0xd935

#define FYI_NPZ_SUFFIX ".npy"

#endif
