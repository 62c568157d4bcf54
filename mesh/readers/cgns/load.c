/* Reading a file's nodes with the CGNS library. On a damaged file it may crash, loop or print, so it runs in
 * a process of its own, which sends the nodes through a pipe. */
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "mesh/readers/cgns/tree.h"

/* Where an ADF file's header says that it ends: a block of 4096 bytes and an offset, which version A gives in
 * hexadecimal. The library does not look. */
static double adf_size(const unsigned char *header)
{
    enum { VERSION = 25, BYTE_ORDER_MARK = 100, END = 146 };
    double parts[2] = {0};
    for (int part = 0; part < 2; part++)
        for (int i = 0, length = part ? 4 : 8; i < length; i++) {
            bool is_text = header[VERSION] == 'A', is_little = !is_text && header[BYTE_ORDER_MARK] == 'L';
            int digit = header[END + 8 * part + (is_little ? length - 1 - i : i)];
            parts[part] =
                is_text ? 16 * parts[part] + (digit & 15) + (digit > '9' ? 9 : 0) : 256 * parts[part] + digit;
        }
    return 4096 * parts[0] + parts[1];
}

static ff_status check_container(const char *path, double *size, ff_error *error)
{
    unsigned char header[160] = {0};
    struct stat facts;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return FF_FAIL(error, FF_BAD_INPUT, "%s: %s", path, strerror(errno));
    bool is_read = fstat(descriptor, &facts) == 0 && read(descriptor, header, sizeof header) > 0;
    close(descriptor);
    *size = is_read ? (double)facts.st_size : 0;
    if (header[0] == 0x1f && header[1] == 0x8b)
        return FF_FAIL(error, FF_BAD_INPUT, "%s: this CGNS or HDF5 file is compressed; unpack it with gunzip",
                       path);
    if (*size < sizeof header || (memcmp(header + 4, "ADF", 3) == 0 && *size < adf_size(header)))
        return FF_FAIL(error, FF_BAD_INPUT,
                       "%s: the file is truncated or damaged: it ends after %.0f bytes, before its header "
                       "says. Copy or export it again",
                       path, *size);
    return FF_OK;
}

ff_status cgns_tree_load(cgns_tree *tree, ff_error *error)
{
    double size;
    int ends[2];
    FF_TRY(check_container(tree->source, &size, error));
    if (pipe2(ends, O_CLOEXEC) != 0)
        return FF_FAIL(error, FF_SYSTEM_FAILED, "%s: no pipe to read it through: %s", tree->source,
                       strerror(errno));
    fcntl(ends[0], F_SETPIPE_SZ, 1 << 20);
    pid_t child = fork();
    if (child == 0) {
        close(ends[0]);
        cgns_send_file(tree->source, size, ends[1]);
    }
    FILE *stream = child > 0 ? fdopen(ends[0], "r") : NULL;
    int cause = errno;
    close(ends[1]);
    ff_status status = stream ? cgns_tree_receive(stream, SIZE_MAX, tree, error)
                              : FF_FAIL(error, FF_SYSTEM_FAILED, "%s: no process to read it in: %s",
                                        tree->source, strerror(cause));
    (void)(stream ? fclose(stream) : close(ends[0]));
    while (child > 0 && waitpid(child, NULL, 0) < 0 && errno == EINTR)
        continue;
    return status;
}
