// Every container of the C++ library. The argument moves the heap and salts the hash tables.
#include <array>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <forward_list>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <queue>
#include <set>
#include <stack>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <variant>
#include <vector>

extern int shared_count; // in the game's own library
int read_shared_count();

static size_t salt;

struct Salted {
    size_t operator()(int key) const { return (size_t)key * (2 * salt + 1) + salt; }
};

enum class Item { Coin, Key };
struct Spot { int x, y; };
struct Idle {};
struct Chase { long target; };

struct Thing {
    virtual ~Thing() = default;
    int id = 7;
};
template <typename T> struct Box : Thing { T inside{}; };
struct Walker : virtual Thing { int legs = 2; };
struct Swimmer : virtual Thing { int fins = 3; };
struct Frog : Walker, Swimmer { int jumps = 4; };

struct World {
    std::string name = "cave", story = std::string(40, 'x'), raw = std::string("a\0b", 3);
    std::string_view view = "hall";
    std::vector<bool> flags{true, false, true};
    std::deque<int> queue;
    std::list<Spot> path{{1, 2}, {3, 4}};
    std::list<int> empty;
    std::forward_list<short> trail{5, 6};
    std::map<Item, long> bag{{Item::Key, 1}, {Item::Coin, 9}};
    std::multimap<int, char> fuses{{70, 1}, {70, 2}};
    std::set<std::string> words{"b", "a"};
    std::unordered_map<int, std::string, Salted> names;
    std::unordered_set<int, Salted> seen;
    std::stack<int> undo;
    std::priority_queue<int> best;
    std::optional<Spot> key = Spot{8, 9}, none;
    std::variant<Idle, Chase, int> mood = Chase{11};
    std::pair<int, std::string> pair{1, "one"};
    std::tuple<char, double, int> tuple{1, 2.5, 3};
    std::atomic<int> count{12};
    std::vector<std::unique_ptr<Thing>> things;
    std::set<Thing *> chosen;
    std::shared_ptr<int> owner = std::make_shared<int>(13);
    std::weak_ptr<int> alive = owner, expired = std::make_shared<int>(0);
    std::unique_ptr<int[]> cells{new int[3]{1, 2, 3}};
    std::unique_ptr<std::string[]> lines{new std::string[2]{"p", "q"}};
    Frog frog;
};

namespace rules {
int level = 5;
}

__attribute__((noinline)) static int play(World &world) {
    std::puts("ready");
    std::fflush(stdout);
    return std::getchar() + world.count + rules::level++;
}

int main(int, char **argv) {
    salt = std::strtoul(argv[1], nullptr, 10);
    World world;
    for (int i = 0; i < 1500; i++)
        world.queue.push_back(i);
    world.queue.erase(world.queue.begin(), world.queue.begin() + 200);
    for (int key : {3, 20, 1})
        world.names[key] = std::to_string(key), world.seen.insert(key);
    world.undo.push(14);
    world.best.push(15);
    world.things.resize(3);
    for (size_t n = 0; n < 3; n++) { // their addresses rise or fall
        size_t at = salt ? 2 - n : n;
        world.things[at].reset(at == 0 ? new Box<int> : at == 1 ? (Thing *)new Box<Spot> : new Frog);
        world.chosen.insert(world.things[at].get());
    }
    shared_count = 16;
    return play(world) + read_shared_count();
}
