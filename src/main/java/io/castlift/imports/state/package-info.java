/** What imports persist between jobs: the import map, the ledger and the feed state. */
@NullMarked
package io.castlift.imports.state;

import org.jspecify.annotations.NullMarked;
