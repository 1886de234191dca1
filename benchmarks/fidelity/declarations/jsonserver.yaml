listing:
  query:
    _limit={value}: limit
    _page={value}: page
    _order=asc: ignore
    _order=desc: descending
    _sort={field}: sort
