package io.castlift.catalog;

import io.castlift.database.StagedRows;
import io.castlift.paging.CursorPage;
import io.castlift.paging.CursorPageRequest;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Stores the contributors to a show's episodes.  */
@Repository
public class PersonRepository {
    public record Person(long id, @Nullable String name, String slug) {}

    private final JdbcClient jdbc;

    PersonRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    public CursorPage<Person> listByShow(long showId, CursorPageRequest paging) {

        List<Person> people = jdbc.sql("select * from person where show_id = ? and id > ? order by id limit ?")
                .params(showId, paging.getLowerBound(), paging.getFetchLimit())
                .query(Person.class)
                .list();
        return paging.toPage(people, Person::id);
    }

    public int countByShow(long showId) {
        return jdbc.sql("select count(*) from person where show_id = ?")
                .param(showId)
                .query(Integer.class)
                .single();
    }

    public List<String> findNames(List<Long> ids) {
        return jdbc.sql("select coalesce(name, slug) from person where id = any (?) order by id")
                .param(ids.toArray(Long[]::new))
                .query((row, rowNumber) -> row.getString(1))
                .list();
    }

    /** @param rows with {@code id}, {@code slug}, and the name as {@code title} */
    public void insertAll(long showId, StagedRows<?> rows) {
        jdbc.sql("insert into person (id, show_id, name, slug) select id, :show, title, slug from "
                        + rows.toAliasedSql("new"))
                .params(rows.parameters())
                .param("show", showId)
                .update();
    }
}
