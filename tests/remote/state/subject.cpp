// State as plain C++ keeps it. Says when it is ready, and waits for its input to end.
#include <array>
#include <cstdio>
#include <map>
#include <memory>
#if __cplusplus >= 201703L
#include <optional>
#endif
#include <string>
#include <vector>

namespace game {

struct Tagged {
    virtual ~Tagged() = default;
    int tag = 4;
};

class Entity {
  public:
    virtual ~Entity() = default;
    static int made;

  private:
    int id = ++made;
};

struct Orc : Tagged, Entity {
    int rage = 9;
};

enum class Phase : unsigned char {
    Menu,
    Play
};

struct World {
    Phase phase = Phase::Play;
    std::string short_name = "cave", long_name = std::string(40, 'x');
    std::vector<int> scores{3, 1}, none;
    std::array<short, 2> size{{8, 9}};
    std::vector<std::unique_ptr<Entity>> entities;
    std::shared_ptr<Tagged> shared = std::make_shared<Tagged>();
    std::map<int, int> lookup{{1, 2}};
    int &best = scores[1];
};

int Entity::made;
World world;
#if __cplusplus >= 201703L
std::optional<int> omen = 5;
#endif

} // namespace game

int main() {
    game::world.entities.push_back(std::make_unique<game::Entity>());
    game::world.entities.push_back(std::make_unique<game::Orc>());
    std::puts("ready");
    std::fflush(stdout);
    return std::getchar();
}
