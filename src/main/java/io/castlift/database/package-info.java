/** The embedded Postgres, transaction settings, binary COPY and stored JSON. */
@NullMarked
package io.castlift.database;

import org.jspecify.annotations.NullMarked;
