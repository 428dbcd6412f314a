/* Saving replaces a file whole, or leaves it as it was. */
#include "support/support.h"

#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>
#ifndef _WIN32
#include <sys/resource.h>
#include <sys/wait.h>
#endif

static int files_in_folder(void) {
    DIR *folder = opendir(test_path(""));
    if (!folder)
        FAIL("the test's folder cannot be listed");
    int count = 0;
    while (readdir(folder))
        count++;
    closedir(folder);
    return count;
}

#ifndef _WIN32
static const char *const names[] = {"old.npy", "old.npz", "old.safetensors"};

/* A limit on the size of files stands in for a full disk. Past it, writes fail and raise SIGXFSZ.
 */
static fy_status save_with_little_room(const char *path, void (*on_signal)(int)) {
    fy_tensor *large = tensor_counting(FY_F32, FY_DIMS(100000));
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    signal(SIGXFSZ, on_signal);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){200000, limit.rlim_max});
    fy_status status = fy_save(path, large);
    setrlimit(RLIMIT_FSIZE, &limit);
    return status;
}

static void a_full_disk_leaves_the_old_file_and_no_other(void **state) {
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *path = test_path(names[i]);
        assert_ok(fy_save(path, VECTOR(FY_I32, 1, 2)));
        int before = files_in_folder();
        assert_refused(save_with_little_room(path, SIG_IGN), FY_ERR_IO, names[i], "cannot write");
        assert_int_equal(fy_error_errno(), EFBIG);
        assert_values(fy_load(test_cpu(), path), 1, 2);
        assert_int_equal(files_in_folder(), before);
    }
}

static void die(int number) {
    raise(SIGKILL);
}

static void a_kill_while_writing_leaves_the_old_file(void **state) {
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *path = test_path(names[i]);
        assert_ok(fy_save(path, VECTOR(FY_I32, 3, 4)));
        pid_t child = fork();
        if (child == 0)
            _exit((int)save_with_little_room(path, die));
        int status = 0;
        assert_int_equal(waitpid(child, &status, 0), child);
        assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
        assert_values(fy_load(test_cpu(), path), 3, 4);
    }
}

static mode_t mode_of(const char *path) {
    struct stat facts;
    assert_int_equal(lstat(path, &facts), 0);
    return facts.st_mode;
}

static void permissions_and_links_are_kept(void **state) {
    const char *target = test_path("target.npy");
    const char *link = test_path("link.npy");
    umask(022);
    assert_int_equal(symlink("target.npy", link), 0);
    assert_ok(fy_save(link, VECTOR(FY_I32, 1)));
    assert_int_equal(mode_of(target) & 0777, 0644);
    assert_int_equal(chmod(target, 0660), 0);
    assert_ok(fy_save(link, VECTOR(FY_I32, 2)));
    assert_true(S_ISLNK(mode_of(link)));
    assert_int_equal(mode_of(target) & 0777, 0660);
    assert_values(fy_load(test_cpu(), target), 2);
}

static void only_regular_files_are_read_or_replaced(void **state) {
    const char *path = test_path("pipe");
    assert_int_equal(mkfifo(path, 0600), 0);
    assert_refused(fy_save(path, fy_int(1)), FY_ERR_IO, "not a regular file");
    assert_fails(fy_load(test_cpu(), path), FY_ERR_IO, "not a regular file");
    assert_true(S_ISFIFO(mode_of(path)));
    assert_refused(fy_save(test_path("absent/x.npy"), fy_int(1)), FY_ERR_IO, "No such file");
    assert_int_equal(symlink("loop", test_path("loop")), 0);
    assert_refused(fy_save(test_path("loop"), fy_int(1)), FY_ERR_IO, "symbolic links");
}
#endif

static void a_failure_of_the_system_has_its_errno(void **state) {
    assert_refused(fy_save(test_path("absent/x.npy"), fy_int(1)), FY_ERR_IO, "absent");
    assert_int_equal(fy_error_errno(), ENOENT);
    assert_fails(fy_load(test_cpu(), test_path("")), FY_ERR_IO, "directory");
    assert_int_equal(fy_error_errno(), EISDIR);
    assert_refused(fy_save(NULL, fy_int(1)), FY_ERR_ARGUMENT, "NULL");
    assert_int_equal(fy_error_errno(), 0);
    fy_error_set(FY_ERR_IO, "the caller's own");
    assert_int_equal(fy_error_errno(), 0);
}

static void a_refused_request_makes_no_file(void **state) {
    fy_tensor *x = VECTOR(FY_I32, 1);
    const char *npz = test_path("refused.NPZ");
    const char *safe = test_path("refused.safetensors");
    fy_save_options compressed = {sizeof compressed, .compress = true};
    fy_save_options noted = {sizeof noted, .metadata_count = 2, .metadata_keys = WORDS("k", "k"),
                             .metadata_values = WORDS("1", "2")};
    int before = files_in_folder();
    assert_refused(fy_save_members(npz, WORDS("a", "a"), FY_LIST(x, x), NULL), FY_ERR_ARGUMENT,
                   "'a' appears twice");
    assert_refused(fy_save_members(npz, WORDS("\xc0\x80"), 1, &x, NULL), FY_ERR_ARGUMENT, "UTF-8");
    assert_refused(fy_save_members(npz, NULL, 1, &x, NULL), FY_ERR_ARGUMENT, "name 0 is NULL");
    assert_refused(fy_save_members(npz, WORDS(test_text("%70000s", "")), 1, &x, NULL),
                   FY_ERR_ARGUMENT, "70000 bytes");
    assert_refused(fy_save_members(npz, WORDS("a"), 1, &x, &noted), FY_ERR_ARGUMENT, "metadata");
    assert_refused(fy_save_members(safe, WORDS("a"), 1, &x, &noted), FY_ERR_ARGUMENT, "'k'");
    assert_refused(fy_save_members(safe, WORDS("a"), 1, &x, &compressed), FY_ERR_ARGUMENT,
                   "compressed");
    assert_refused(fy_save_members(safe, WORDS("__metadata__"), 1, &x, NULL), FY_ERR_ARGUMENT,
                   "reserves");
    assert_refused(fy_save_members(test_path("x.npy"), WORDS("a", "b"), FY_LIST(x, x), NULL),
                   FY_ERR_ARGUMENT, "one tensor");
    assert_refused(fy_save_members(test_path("x"), WORDS("a"), 1, &x, NULL), FY_ERR_ARGUMENT,
                   "no format");
    assert_refused(fy_save(npz, fy_select(x, 0, 9)), FY_ERR_INDEX, "9");
    assert_int_equal(files_in_folder(), before);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        POSIX_TEST(a_full_disk_leaves_the_old_file_and_no_other),
        POSIX_TEST(a_kill_while_writing_leaves_the_old_file),
        POSIX_TEST(permissions_and_links_are_kept),
        POSIX_TEST(only_regular_files_are_read_or_replaced),
        TEST(a_failure_of_the_system_has_its_errno),
        TEST(a_refused_request_makes_no_file),
    };
    return RUN_TESTS(tests);
}
