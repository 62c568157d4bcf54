/* The process that walks a file's nodes, and sends those that describe the mesh. */
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>

#include <cgns_io.h>

#include "mesh/readers/cgns/direct.h"

/* HDF5 may compress its arrays, and links may repeat them, so they can be this much larger than the files. */
static const double free_bytes = 256e6, most_expansion = 20;

/* Processor time for one step of the library. */
static const double patience_seconds = 2, slowest_bytes_per_second = 1e7;

/* The least that a node takes in either container. */
enum { NODE_BYTES = 100 };

typedef struct {
    const char *path;
    FILE *stream;
    int file;
    double bytes_left;
} sender;

typedef struct file_node {
    struct file_node *parent;
    direct_node direct;
    bool has_id;
    double id; /* the library's; a node that is read directly gets it only when that fails */
    int depth;
    char name[CGNS_NAME_SIZE], label[CGNS_NAME_SIZE];
} file_node;

static void allow_time_for(double bytes)
{
    struct itimerval limit = {.it_value.tv_sec =
                                  (time_t)(patience_seconds + bytes / slowest_bytes_per_second)};
    setitimer(ITIMER_PROF, &limit, NULL);
}

static void send_node(const sender *out, const file_node *node, cgns_type type, size_t count,
                      const void *data)
{
    cgns_record record = {(uint16_t)node->depth, (uint16_t)type, (int32_t)count};
    fwrite(&record, sizeof record, 1, out->stream);
    fprintf(out->stream, "%s%c%s%c", node->name, 0, node->label, 0);
    fwrite(data, cgns_item_bytes(type), count, out->stream);
    bool is_landmark = node->depth <= 3 || type == CGNS_FAULT; /* for the message after a crash */
    if (ferror(out->stream) || (is_landmark && fflush(out->stream) != 0))
        _exit(1);
}

static _Noreturn void give_up(const sender *out, const file_node *node, const char *cause)
{
    send_node(out, node, CGNS_FAULT, strlen(cause), cause);
    _exit(0);
}

static void check(const sender *out, const file_node *node, int failure)
{
    if (!failure)
        return;
    char cause[4 * CGIO_MAX_ERROR_LENGTH] = "";
    cgio_error_message(cause);
    ff_error error;
    ff_error_set(&error,
                 "the file is damaged or truncated; copy or export it again (the CGNS library says: %s)",
                 cause);
    give_up(out, node, error.message);
}

static double id_of(const sender *out, file_node *node)
{
    if (!node->has_id)
        check(out, node, cgio_get_node_id(out->file, id_of(out, node->parent), node->name, &node->id));
    node->has_id = true;
    return node->id;
}

static bool is_listed(const char *list, const char *word)
{
    char spaced[CGNS_NAME_SIZE + 2];
    snprintf(spaced, sizeof spaced, " %s ", word);
    return strstr(list, spaced);
}

static bool is_branch(const file_node *node)
{
    if (cgns_is(node->label, "GridCoordinates_t"))
        return cgns_is(node->name, "GridCoordinates");
    if (cgns_is(node->label, "DataArray_t"))
        return strncmp(node->name, "Coordinate", 10) == 0;
    return is_listed(
        " CGNSBase_t Zone_t Elements_t ZoneBC_t BC_t Family_t ZoneGridConnectivity_t GridConnectivity_t "
        "GridConnectivity1to1_t GridConnectivityProperty_t Periodic_t AverageInterface_t Axisymmetry_t "
        "RotatingCoordinates_t ",
        node->label);
}

static bool is_leaf(const file_node *node)
{
    if (is_listed(" ParentElementsPosition InwardNormalList InterpolantsDonor ", node->name))
        return false;
    return is_listed(" Transform InwardNormalIndex ", node->name) ||
           is_listed(
               " CGNSLibraryVersion_t ZoneType_t DataArray_t IndexRange_t IndexArray_t GridLocation_t Rind_t "
               "FamilyName_t FamilyBC_t GridConnectivityType_t AverageInterfaceType_t OversetHoles_t "
               "DimensionalUnits_t DataConversion_t RigidGridMotion_t ArbitraryGridMotion_t ",
               node->label);
}

/* False if it is a link to a file that is not there. */
static bool follow_link(sender *out, file_node *node, ff_error *error)
{
    int length = 0;
    check(out, node, cgio_is_link(out->file, id_of(out, node), &length));
    if (length <= 0)
        return true;
    char file[CGIO_MAX_LINK_LENGTH + 1] = "", target[CGIO_MAX_LINK_LENGTH + 1] = "",
                                     found[CGIO_MAX_LINK_LENGTH + 1];
    check(out, node, cgio_get_link(out->file, id_of(out, node), file, target));
    if (!*file)
        return true;
    struct stat facts;
    ff_error_set(error,
                 "this is a link to %.300s in the file '%.1000s', which is missing or unreadable; put that "
                 "file beside this one",
                 target, file);
    if (cgio_find_file(out->path, file, CGIO_FILE_NONE, sizeof found, found) || stat(found, &facts))
        return false;
    out->bytes_left += most_expansion * (double)facts.st_size;
    return true;
}

static double count_items(const sender *out, file_node *node)
{
    double count;
    if (direct_count_items(&node->direct, &count))
        return count;
    int rank = 0;
    cgsize_t sizes[CGIO_MAX_DIMENSIONS] = {0};
    check(out, node, cgio_get_dimensions(out->file, id_of(out, node), &rank, sizes));
    count = rank > 0;
    for (int i = 0; i < rank && i < CGIO_MAX_DIMENSIONS; i++)
        count *= sizes[i] < 0 ? (double)INT64_MAX : (double)sizes[i];
    return count;
}

/* A library that still has the untyped call refuses the typed one for ADF. With HDF5, only the typed one
 * keeps to the size that the node's type promises. */
static int read_data(const sender *out, file_node *node, const char *code, void *data)
{
    if (direct_read(&node->direct, data))
        return 0;
    int failure = cgio_read_all_data_type(out->file, id_of(out, node), code, data);
#ifdef CGNS_HAS_UNTYPED_READ
    if (failure == CGIO_ERR_NOT_HDF5)
        return cgio_read_all_data(out->file, id_of(out, node), data);
#endif
    return failure;
}

static void narrow(char *data, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        int64_t wide;
        memcpy(&wide, data + i * sizeof wide, sizeof wide);
        int32_t value = wide > INT32_MAX ? INT32_MAX : wide < -INT32_MAX ? -INT32_MAX : (int32_t)wide;
        memcpy(data + i * sizeof value, &value, sizeof value);
    }
}

static void send_data(sender *out, file_node *node)
{
    char code[CGNS_NAME_SIZE] = "";
    if (node->direct.group > 0)
        memcpy(code, node->direct.code, sizeof code);
    else
        check(out, node, cgio_get_data_type(out->file, id_of(out, node), code));
    cgns_type type = cgns_is(code, "C1")                ? CGNS_TEXT
                     : cgns_is(code, "R4")              ? CGNS_FLOATS
                     : cgns_is(code, "R8")              ? CGNS_DOUBLES
                     : is_listed(" I4 I8 U4 U8 ", code) ? CGNS_INTEGERS
                                                        : CGNS_EMPTY;
    double count = type == CGNS_EMPTY ? 0 : count_items(out, node), bytes = count * (code[1] - '0');
    out->bytes_left -= bytes + NODE_BYTES;
    ff_error error;
    if (count >= INT32_MAX || out->bytes_left < 0) {
        ff_error_set(&error,
                     "it claims %.15g values, far more than the file can hold, or over the limit of 2^31. "
                     "The file is damaged; or if it is compressed, unpack it with `h5repack -f NONE`",
                     count);
        give_up(out, node, error.message);
    }
    allow_time_for(bytes);
    FF_SCOPED char *data = ff_allocate((size_t)bytes, 1, &error);
    if (!data)
        give_up(out, node, error.message);
    check(out, node, count > 0 && read_data(out, node, code, data));
    if (type == CGNS_INTEGERS && code[1] == '8')
        narrow(data, (size_t)count);
    send_node(out, node, type, (size_t)count, data);
}

static void send_children(sender *out, file_node *parent);

/* False for a node to pass over: a solution is often linked from another file, which need not be at hand. */
static bool find_label(sender *out, file_node *node)
{
    if (!node->has_id && direct_open_child(&node->parent->direct, node->name, &node->direct)) {
        memcpy(node->label, node->direct.label, sizeof node->label);
        return true;
    }
    ff_error error;
    check(out, node, cgio_get_name(out->file, id_of(out, node), node->name));
    if (!follow_link(out, node, &error)) {
        if (strcasestr(node->name, "Solution"))
            return false;
        give_up(out, node, error.message);
    }
    check(out, node, cgio_get_label(out->file, node->id, node->label));
    return true;
}

static void send_labelled(sender *out, file_node *node)
{
    size_t length = strlen(node->label);
    while (length > 0 && node->label[length - 1] == ' ')
        node->label[--length] = 0;
    if (is_branch(node) || is_leaf(node))
        send_data(out, node);
    if (is_branch(node))
        send_children(out, node);
}

static void send_child(sender *out, file_node *node)
{
    allow_time_for(0);
    if (find_label(out, node))
        send_labelled(out, node);
    direct_close(&node->direct);
    if (node->has_id)
        cgio_release_id(out->file, node->id);
}

static void charge_for_children(sender *out, const file_node *nameless, double count)
{
    out->bytes_left -= count * NODE_BYTES;
    if (count < 0 || out->bytes_left < 0 || (count > 0 && nameless->depth == CGNS_MAX_DEPTH))
        give_up(out, nameless,
                "the file is damaged: it has more nodes here than it can hold, or they form a loop");
}

static bool send_children_directly(sender *out, const file_node *nameless)
{
    direct_names names = {0};
    bool are_listed = direct_list_children(&nameless->parent->direct, &names);
    if (are_listed)
        charge_for_children(out, nameless, (double)names.count);
    for (size_t i = 0; i < names.count && are_listed; i++) {
        file_node child = *nameless;
        memcpy(child.name, names.items[i].text, sizeof child.name);
        send_child(out, &child);
    }
    free(names.items);
    return are_listed;
}

static void send_children(sender *out, file_node *parent)
{
    const file_node nameless = {parent, .depth = parent->depth + 1};
    if (send_children_directly(out, &nameless))
        return;
    int count = 0, listed = 0;
    check(out, &nameless, cgio_number_children(out->file, id_of(out, parent), &count));
    if (count == 0)
        return;
    charge_for_children(out, &nameless, count);
    ff_error error;
    FF_SCOPED double *ids = ff_allocate((size_t)count, sizeof *ids, &error);
    if (!ids)
        give_up(out, &nameless, error.message);
    allow_time_for((double)count * 10 * NODE_BYTES);
    check(out, &nameless,
          cgio_children_ids(out->file, id_of(out, parent), 1, count, &listed, ids) || listed != count);
    for (int i = 0; i < count; i++)
        send_child(out, &(file_node){parent, .has_id = true, .id = ids[i], .depth = nameless.depth});
}

static bool has_child(const sender *out, double parent, const char *name)
{
    double id;
    return cgio_get_node_id(out->file, parent, name, &id) == 0;
}

/* CGNS labels the root of an HDF5 file, and each node. */
static void refuse_other_hdf5(const sender *out, double root)
{
    const file_node whole = {.depth = 1};
    char label[CGNS_NAME_SIZE];
    if (cgio_get_label(out->file, root, label) == 0 || has_child(out, root, "CGNSLibraryVersion"))
        return;
    if (has_child(out, root, "meshes") || has_child(out, root, "settings"))
        give_up(out, &whole,
                "this is one of Fluent's HDF5 files, such as .cas.h5 or .msh.h5, which are not read. In "
                "Fluent, enter "
                "`/file/cff-files no` and write a .cas or .msh file, or export the mesh as CGNS");
    give_up(out, &whole,
            "this is an HDF5 file but not a CGNS one, or it is damaged. Export the mesh as CGNS, or for "
            "Gmsh, SU2, OpenFOAM or Fluent");
}

/* What the program has set up for its own faults must not run here. */
static void isolate(void)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGPROF};
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    for (int i = 0; i < FF_LENGTH(faults); i++)
        signal(faults[i], SIG_DFL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
}

_Noreturn void cgns_send_file(const char *path, double size, int descriptor)
{
    sender out = {path, fdopen(fcntl(descriptor, F_DUPFD, STDERR_FILENO + 1), "w"), 0,
                  free_bytes + most_expansion * size};
    const file_node whole = {.depth = 1};
    file_node root = {.has_id = true};
    if (!out.stream)
        _exit(1);
    isolate();
    allow_time_for(0);
    check(&out, &whole, cgio_open_file(path, CGIO_MODE_READ, CGIO_FILE_NONE, &out.file));
    check(&out, &whole, cgio_get_root_id(out.file, &root.id));
    refuse_other_hdf5(&out, root.id);
    direct_open_root(path, &root.direct);
    send_children(&out, &root);
    send_node(&out, &whole, CGNS_END, 0, "");
    _exit(0);
}
