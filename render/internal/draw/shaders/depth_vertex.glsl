#define VARYING out
#include <instance>
#include <mapping>
#include <vertex_mapping>
#include <traced>
#include <vertex_hull>

void main() {
	placeVertex();
	mapVertex();
}
