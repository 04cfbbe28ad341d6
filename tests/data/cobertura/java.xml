<?xml version="1.0"?>
<!DOCTYPE coverage SYSTEM "coverage-04.dtd">
<coverage line-rate="0.75" branch-rate="0.75" lines-covered="3" lines-valid="4" branches-covered="3" branches-valid="4" complexity="0" version="2.1.1" timestamp="0">
  <sources>
    <source>--source</source>
    <source>
      /p/src/main/java
    </source>
  </sources>
  <packages>
    <package name="shop" line-rate="0.75" branch-rate="0.75" complexity="0">
      <classes>
        <class name="shop.Cart" filename="shop/Cart.java" line-rate="1" branch-rate="0.5" complexity="0">
          <methods>
            <method name="&lt;init&gt;" signature="()V" line-rate="1" branch-rate="0.5" complexity="0">
              <lines>
                <line number="3" hits="2" branch="false"/>
                <line number="4" hits="2" branch="true" condition-coverage="50% (1/2)">
                  <conditions><condition number="0" type="jump" coverage="50%"/></conditions>
                </line>
              </lines>
            </method>
          </methods>
          <lines>
            <line number="3" hits="2" branch="false"/>
            <line number="4" hits="2" branch="true" condition-coverage="50% (1/2)">
              <conditions><condition number="0" type="jump" coverage="50%"/></conditions>
            </line>
          </lines>
        </class>
        <class name="shop.Cart$1" filename="shop/Cart.java" line-rate="0.5" branch-rate="1" complexity="0">
          <methods>
            <method name="&lt;init&gt;" signature="()V" line-rate="1" branch-rate="1" complexity="0">
              <lines><line number="4" hits="5" branch="true" condition-coverage="100% (2/2)"/></lines>
            </method>
            <method name="run" signature="()V" line-rate="0" branch-rate="1" complexity="0">
              <lines><line number="6" hits="0" branch="false"/></lines>
            </method>
          </methods>
          <lines>
            <line number="4" hits="5" branch="true" condition-coverage="100% (2/2)"/>
            <line number="6" hits="0" branch="false"/>
          </lines>
        </class>
      </classes>
    </package>
  </packages>
</coverage>
