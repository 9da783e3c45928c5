// A terminal game in ordinary C++, for the tests of blame.
//
// Usage: cove MISTAKE record|play FILE SEED
#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <list>
#include <memory>
#include <string>
#include <termios.h>
#include <vector>

static std::string mistake;

struct Boat {
    Boat() {
        if (mistake != "unset")
            cargo = 0;
    }
    int x = 1;
    int cargo;
    Boat *tug = nullptr;
};

class Cove {
  public:
    void begin();
    void play(int key);
    void save(std::ostream &out) const;
    void load(std::istream &in);
    void gaze();

    int turn = 0, depth = 0, tide = 0, fish = 0, pace = 0, coins = 0;
    std::list<int> winds;
    std::vector<std::unique_ptr<Boat>> boats;

  private:
    void work_out_pace() {
        pace = 100 - fish;
    }
    void catch_fish();
    void pay_toll();
    void sink_tug();
};

Cove cove;

void Cove::begin() {
    depth = 7;
    coins = 5;
    winds = {3, 4, 5};
    work_out_pace();
}

void Cove::catch_fish() {
    fish++;
    if (mistake != "stale")
        work_out_pace();
}

void Cove::pay_toll() {
    coins -= 9;
}

void Cove::sink_tug() {
    boats.erase(boats.begin());
}

void Cove::gaze() {
    tide += 2;
}

void Cove::play(int key) {
    turn++;
    tide += key % 7 + 1;
    catch_fish();
    if (turn == 2 && (mistake == "unset" || mistake == "freed")) {
        boats.push_back(std::make_unique<Boat>());
        boats.push_back(std::make_unique<Boat>());
        boats[1]->tug = boats[0].get();
    }
    if (turn == 3 && mistake == "freed")
        sink_tug();
    if (turn == 3 && mistake == "overspent")
        pay_toll();
    for (auto &boat : boats)
        boat->x += boat->tug ? boat->tug->x : 1;
    assert(turn < 5 || coins >= 0);
}

void Cove::save(std::ostream &out) const {
    auto put = [&](const int &number) { out << number << ' '; };
    put(turn), put(depth), put(fish), put(coins);
    if (mistake != "not-saved")
        put(tide);
    for (const int &wind : winds)
        put(wind);
}

void Cove::load(std::istream &in) {
    int skipped = 0;
    in >> turn >> depth >> fish >> coins;
    if (mistake != "not-saved")
        in >> (mistake == "not-loaded" ? skipped : tide);
    winds.clear();
    for (int wind = 0; in >> wind;)
        winds.insert(mistake == "reversed" ? winds.begin() : winds.end(), wind);
    work_out_pace();
}

static void obey(int key, bool is_live) {
    std::string path = std::string(getenv("HOME")) + "/cove.save";
    if (key == 'S') {
        std::ofstream file(path);
        cove.save(file);
    } else if (std::ifstream file(path); key == 'L' && file) {
        cove.load(file);
    } else if (key >= 'a' && key <= 'z') {
        cove.play(key);
    }
    if (is_live && cove.turn == 3 && mistake == "live-only")
        cove.gaze();
    std::printf("\033[H\033[2Jturn %d tide %d", cove.turn, cove.tide);
    std::fflush(stdout);
}

int main(int argc, char **argv) {
    if (argc != 5)
        return 2;
    mistake = argv[1];
    termios modes{};
    tcgetattr(0, &modes);
    cfmakeraw(&modes);
    tcsetattr(0, TCSANOW, &modes);
    cove.begin();
    bool is_live = std::string(argv[2]) == "record";
    FILE *recording = std::fopen(argv[3], is_live ? "w" : "r");
    for (int key = 0; recording && key != EOF && key != 'Q';) {
        obey(key, is_live);
        key = std::fgetc(is_live ? stdin : recording);
        if (is_live)
            std::fputc(key, recording);
    }
    return 0;
}
