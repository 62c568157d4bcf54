/* A node is a group with the attributes `label` and `type`, and its values are the dataset " data". */
#include "mesh/readers/cgns/direct.h"

#include <hdf5.h>

/* HDF5 opens a file twice only with the same way of closing, which differs among the library's versions. */
void direct_open_root(const char *path, direct_node *root)
{
    hid_t access = H5Pcreate(H5P_FILE_ACCESS), file = H5Fopen(path, H5F_ACC_RDONLY, access);
    if (file < 0 && H5Pset_fclose_degree(access, H5F_CLOSE_STRONG) >= 0)
        file = H5Fopen(path, H5F_ACC_RDONLY, access);
    H5Pclose(access);
    root->group = file < 0 ? file : H5Gopen2(file, "/", H5P_DEFAULT);
}

static bool read_word(hid_t group, const char *name, hid_t word_type, char word[CGNS_NAME_SIZE])
{
    hid_t attribute = H5Aopen(group, name, H5P_DEFAULT);
    if (attribute < 0)
        return false;
    hid_t space = H5Aget_space(attribute);
    bool is_read = H5Sget_simple_extent_npoints(space) == 1 && H5Aread(attribute, word_type, word) >= 0;
    word[CGNS_NAME_SIZE - 1] = 0;
    H5Sclose(space);
    H5Aclose(attribute);
    return is_read;
}

bool direct_open_child(const direct_node *parent, const char *name, direct_node *child)
{
    hid_t word_type = H5Tcopy(H5T_C_S1);
    child->group = H5Gopen2(parent->group, name, H5P_DEFAULT);
    bool is_plain = child->group > 0 && H5Tset_size(word_type, CGNS_NAME_SIZE) >= 0 &&
                    read_word(child->group, "label", word_type, child->label) &&
                    read_word(child->group, "type", word_type, child->code) && !cgns_is(child->code, "LK");
    H5Tclose(word_type);
    if (!is_plain)
        direct_close(child);
    return is_plain;
}

void direct_close(direct_node *node)
{
    if (node->data > 0)
        H5Dclose(node->data);
    if (node->group > 0)
        H5Gclose(node->group);
    *node = (direct_node){0};
}

/* Names that begin with a blank are no nodes. */
static herr_t add_name(hid_t group, const char *name, const H5L_info_t *link, void *list)
{
    (void)group;
    if (*name == ' ')
        return 0;
    direct_names *names = list;
    direct_name copy = {""};
    ff_error ignored;
    if (link->type != H5L_TYPE_HARD || strlen(name) >= sizeof copy.text)
        return -1;
    memcpy(copy.text, name, strlen(name));
    return FF_APPEND(*names, copy, &ignored) == FF_OK ? 0 : -1;
}

/* A file that keeps no order of creation is left to the library. */
bool direct_list_children(const direct_node *parent, direct_names *names)
{
    return parent->group > 0 &&
           H5Literate(parent->group, H5_INDEX_CRT_ORDER, H5_ITER_INC, NULL, add_name, names) == 0;
}

bool direct_count_items(direct_node *node, double *count)
{
    if (node->group <= 0 || (node->data = H5Dopen2(node->group, " data", H5P_DEFAULT)) < 0)
        return false;
    hid_t space = H5Dget_space(node->data);
    *count = (double)H5Sget_simple_extent_npoints(space);
    bool is_array = H5Sget_simple_extent_ndims(space) > 0 && *count >= 0;
    H5Sclose(space);
    if (!is_array) {
        H5Dclose(node->data);
        node->data = 0;
    }
    return is_array;
}

bool direct_read(const direct_node *node, void *data)
{
    const struct {
        const char *code;
        hid_t type;
    } types[] = {{"C1", H5T_NATIVE_CHAR},   {"I4", H5T_NATIVE_INT32},  {"I8", H5T_NATIVE_INT64},
                 {"U4", H5T_NATIVE_UINT32}, {"U8", H5T_NATIVE_UINT64}, {"R4", H5T_NATIVE_FLOAT},
                 {"R8", H5T_NATIVE_DOUBLE}};
    for (int i = 0; i < FF_LENGTH(types) && node->data > 0; i++)
        if (cgns_is(node->code, types[i].code))
            return H5Dread(node->data, types[i].type, H5S_ALL, H5S_ALL, H5P_DEFAULT, data) >= 0;
    return false;
}
