// Lists the places in a program or a library at which the shim can measure code coverage.
//
//     doubletake-points BINARY SITES
//
// It writes the address of each breakpoint to the file SITES, as shim/coverage.h lays them out. It
// prints the rest as JSON, for drivers/points.py:
//
//     unit, total        "lines" if there is debug info, or else "blocks", and how many there are
//     functions, files   see points.h
//     variables          see variables.h
//     soname, needed     see binary.h
#include "points.h"

#include "../support.h"

#include <stdio.h>

static int compare_sites(const void *first, const void *second) {
    uint32_t a = ((const coverage_site_t *)first)->address;
    uint32_t b = ((const coverage_site_t *)second)->address;
    return (a > b) - (a < b);
}

static void write_sites(GArray *sites, const char *path) {
    g_array_sort(sites, compare_sites);
    g_autoptr(GError) error = NULL;
    gssize size = (gssize)(sites->len * sizeof(coverage_site_t));
    if (!g_file_set_contents(path, size ? sites->data : "", size, &error))
        give_up("%s", error->message);
}

int main(int argc, char **argv) {
    if (argc != 3)
        give_up("name two files: doubletake-points BINARY SITES");
    binary_t binary = binary_open(argv[1]);
    variables_t variables = variables_new(&binary);
    listing_t *listings = disassemble(&binary, &variables);

    cJSON *report = cJSON_CreateObject();
    points_t points = {.sites = g_array_new(false, false, sizeof(coverage_site_t)),
                       .functions = cJSON_AddArrayToObject(report, "functions"),
                       .files = cJSON_AddArrayToObject(report, "files")};
    find_lines(&binary, listings, &points);
    cJSON_AddStringToObject(report, "unit", points.total ? "lines" : "blocks");
    if (!points.total)
        find_blocks(&binary, listings, &points);
    write_sites(points.sites, argv[2]);

    cJSON_AddNumberToObject(report, "total", points.total);
    cJSON_AddItemToObject(report, "variables", variables_list(&variables));
    cJSON_AddStringToObject(report, "soname", binary.soname ? binary.soname : binary.name);
    cJSON *needed = cJSON_AddArrayToObject(report, "needed");
    for (guint i = 0; i < binary.needed->len; i++)
        cJSON_AddItemToArray(needed, cJSON_CreateString(binary.needed->pdata[i]));
    return puts(cJSON_PrintUnformatted(report)) < 0 || fflush(stdout) != 0;
}
