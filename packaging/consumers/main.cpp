// A C++ program that uses a package. It succeeds only if the answer is right.
#include <plumbray.hpp>

int main() {
    const plumbray::Mesh ceiling(plumbray::MeshData{{{0, 0, 3}, {4, 0, 3}, {0, 4, 3}}, {0, 1, 2}});
    return ceiling.raycast(plumbray::ray({1, 1, 0}, {0, 0, 1})).value().t == 3 ? 0 : 1;
}
