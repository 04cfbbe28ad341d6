#include <covkit/report/detail/badge_body.hpp>
#include <covkit/report/detail/github_body.hpp>
#include <covkit/report/detail/html_body.hpp>
#include <covkit/report/detail/json_body.hpp>
#include <covkit/report/detail/markdown_body.hpp>
#include <covkit/report/detail/sonarqube_body.hpp>
#include <covkit/report/detail/text_body.hpp>
#include <covkit/report/detail/tsv_body.hpp>
