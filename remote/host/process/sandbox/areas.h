// Areas: the folders that the game can write to. All other files are mounted read-only.
//
// A private area looks like the real folder, but its changes go to the store, which is in memory
// and ends with the sandbox. A shared area is the real folder.
#ifndef AREAS_H
#define AREAS_H

#include "../../support.h"
#include "mounts.h"

// Comes first. `user_is_root` is about the user outside the sandbox.
void open_store(const char *path, bool user_is_root);
int folder_in_store(const char *kind, int number);
bool copy_folder(int source, int target); // sets errno on failure

// From now on each area keeps its changes in a folder in `folder`, which is named after its path,
// and starts with the changes that are there. The second call makes the areas that only had
// changes.
void keep_changes_in(int folder);
void add_changed_areas(void);

// Each takes the real folder, open, since a mount may have hidden it by now.
bool add_overlay(const char *path, int original); // false if the kernel refuses this folder
void add_copy(const char *path, int original);
void add_private(const char *path, int original); // an overlay if that will do, or else a copy
void add_shared(const char *path, int original);
void add_home(const char *path, int folder); // it is in place already, and joins the snapshots

// Gives the game a private `folder`, and file `name` in it, if the user may write there. `name` may
// be empty. Returns false if the user may, but the game still cannot.
bool make_writable(const char *folder, const char *name);
bool may_user_write(const char *folder, const char *name);
bool can_remove_folder(const char *parent, const char *name); // if the user could
bool is_overlaid(const char *folder); // it is a real one, which the game sees through an overlay

// An overlay cuts off the sockets and named pipes in its folder. This brings back one at `path`.
void reveal_socket_or_pipe(const char *path);
bool is_made_by_game(const char *path); // it lies in a private area, and only there

// Both set errno on failure.
bool save_folders(int slot);
bool restore_folders(int slot);

#endif
