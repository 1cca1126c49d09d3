// What common uses of nlohmann::json instantiate.
#include <nlohmann/json.hpp>

using nlohmann::json;

json parse(const std::string &text) { return json::parse(text); }
std::string dump(const json &j) { return j.dump(2); }
int field(const json &j, const char *key) { return j.at(key).get<int>(); }
void append(json &j, double x) { j.push_back(x); }
bool same(const json &a, const json &b) { return a == b; }
