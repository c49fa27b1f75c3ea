"""What a worksheet and its key show. No size on the page depends on an answer, so the two share one layout."""
