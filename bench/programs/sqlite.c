/* Inserts, an index, a join, a grouping and an update, all in memory. */
#include "sqlite3.h"
#include <stdio.h>

static const char script[] =
    "create table t(a integer primary key, b, c);"
    "with recursive s(i) as"
    "  (select 1 union all select i + 1 from s where i < 20000)"
    "  insert into t select i, (i * 7919) % 1009, 'x' || i from s;"
    "create index by_b on t(b);"
    "select count(*) from t x join t y on x.b = y.b where x.a < 3000;"
    "select max(n) from (select count(*) n from t group by substr(c, 1, 4));"
    "update t set b = b + 1 where a % 3 = 0;"
    "select sum(b) from t where c like '%99%';"
    "pragma integrity_check;";

static int print_row(void *unused, int count, char **values, char **names) {
  return puts(values[0]) < 0;
}

int main(void) {
  sqlite3 *db;
  return sqlite3_open(":memory:", &db) ||
         sqlite3_exec(db, script, print_row, NULL, NULL);
}
